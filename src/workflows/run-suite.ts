import { inParallel, within } from "../model/concurrency.ts";
import { InputError, messageOf } from "../model/errors.ts";
import type { Mapping } from "../model/json.ts";
import { quoted } from "../model/words.ts";
import {
  type DatasetInput,
  type FullReport,
  type OutputRecord,
  type SampleInput,
  type ScoreOptions,
  scoreProduced,
} from "./score-outputs.ts";

/** Produces one output. Throwing makes that outcome a failure, never a zero. */
export type Task<Input> = (input: Input, sample: { id: string; repeat: number; metadata?: Mapping }) => unknown;

export interface SuiteSample<Input> extends SampleInput {
  input?: Input;
  /** Takes the place of the suite's `run` for this sample. */
  run?: Task<Input>;
}

export interface Suite<Input> extends Omit<DatasetInput, "samples"> {
  samples: readonly SuiteSample<Input>[];
  run?: Task<Input>;
  /** How often each sample is run; 1 by default. */
  repeats?: number;
  /** How many run at once; 8 by default. */
  concurrency?: number;
  /** Seconds to wait for one output; 600 by default. */
  timeout?: number;
}

/** Calls your function for each sample, times it, and scores what it returns. A faulty suite is refused before any call. */
export async function runSuite<Input>(suite: Suite<Input>, options: ScoreOptions = {}): Promise<FullReport> {
  const { samples, run: shared, repeats = 1, concurrency = 8, timeout = 600, ...dataset } = suite;
  for (const [setting, value] of Object.entries({ repeats, concurrency })) {
    if (!Number.isInteger(value) || value < 1)
      throw new InputError("suite", `${setting} is ${quoted(value)}`, "Give a whole number, 1 or more.");
  }
  const idle = samples.find(({ run = shared }) => run === undefined);
  if (idle !== undefined)
    throw new InputError(
      "suite",
      `nothing produces the output of ${quoted(idle.id)}`,
      "Give the suite, or that sample, a run function.",
    );
  const produce = async (): Promise<OutputRecord[]> => {
    const outputs = Array<OutputRecord>(samples.length * repeats);
    await inParallel(outputs.length, concurrency, async (index) => {
      const { id, input, metadata, run = shared! } = samples[Math.floor(index / repeats)]!;
      const repeat = (index % repeats) + 1;
      const record: OutputRecord = repeats === 1 ? { id } : { id, repeat };
      const start = performance.now();
      try {
        record.output = (await within(timeout, run(input as Input, { id: String(id), repeat, metadata }))) ?? null;
      } catch (error) {
        record.error = `threw ${messageOf(error)}`;
      }
      outputs[index] = { ...record, latency_ms: performance.now() - start };
    });
    return outputs;
  };
  return scoreProduced({ ...dataset, samples }, produce, options);
}
