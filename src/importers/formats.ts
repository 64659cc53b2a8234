import { anthropicBatch } from "./anthropic-batch.ts";
import { deepEval } from "./deepeval.ts";
import { evalHarness } from "./eval-harness.ts";
import { evalite } from "./evalite.ts";
import type { Importer } from "./importer.ts";
import { inspect } from "./inspect.ts";
import { lmEval } from "./lm-eval.ts";
import { openAiBatch } from "./openai-batch.ts";
import { promptfoo } from "./promptfoo.ts";
import { ragas } from "./ragas.ts";
import { savedOutputs } from "./saved-outputs.ts";

/** The first that recognises a file reads it, so the least particular is last. */
export const IMPORTERS: readonly Importer[] = [
  promptfoo,
  inspect,
  lmEval,
  deepEval,
  ragas,
  evalite,
  evalHarness,
  openAiBatch,
  anthropicBatch,
  savedOutputs,
];
