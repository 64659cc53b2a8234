import { joinedCases, selfContainedCases } from "../input/cases.ts";
import { openDataset } from "../input/dataset.ts";
import { FieldNames } from "../input/fields.ts";
import { openOutputs } from "../input/outputs.ts";
import { STANDARD_INPUT } from "../input/text.ts";
import type { Diff } from "../model/comparison.ts";
import { InputError } from "../model/errors.ts";
import type { Mapping } from "../model/json.ts";
import type { Report } from "../model/report.ts";
import type { Run } from "../model/run.ts";
import { parseTime } from "../model/time.ts";
import { quoted } from "../model/words.ts";
import { reportOf } from "../scoring/report.ts";
import { saveRun } from "../store/save-run.ts";
import { Spool } from "../store/spool.ts";
import { assembleRun, scoreCases } from "./build-run.ts";
import { againstBaseline, type GateRequest } from "./check.ts";
import { doubtsAbout } from "./doubts.ts";
import { readGitState } from "./git.ts";
import { resolveMetrics } from "./metric-list.ts";
import { newId } from "./new-id.ts";
import { isReservedName } from "./run-names.ts";
import type { Workspace } from "./workspace.ts";

export interface ScoreRequest extends Omit<GateRequest, "maxAge"> {
  /** The path of the outputs; `-` is standard input. */
  outputs: string;
  /** The path of the dataset. Without one, each record carries its own ground truth or scores. */
  dataset?: string;
  /** Names or mappings. They take the place of the dataset's list. */
  metrics?: readonly (string | Mapping)[];
  /** Role to path, for fields with names of their own. */
  fields?: Record<string, string>;
  /** Fields to take as saved scores. */
  scoreFields?: readonly string[];
  suite?: string;
  model?: string;
  label?: string;
  meta?: Record<string, string>;
  figures?: Record<string, number>;
  /** When the outputs were made; by default, now. */
  at?: string;
  /** False scores and compares without storing the run. */
  save?: boolean;
  /** Hears which files will be read, before any is scored. It may throw to stop the run. */
  onInputs?(paths: readonly string[]): void;
}

export interface Scored {
  report: Report;
  /** The run against its baseline and floors; null when it has neither. */
  diff: Diff | null;
}

/** Scores one file of outputs, holds it against its baseline, and stores it. Bad input stores nothing. */
export async function score(workspace: Workspace, request: ScoreRequest): Promise<Scored> {
  // A database that will be refused is refused before the work, not after it.
  workspace.existing();
  const run = await scoreFiles(workspace, request);
  const diff = againstBaseline(workspace, run, request);
  if (request.save ?? true) saveRun(workspace.writable(), run);
  return { report: reportOf(run), diff };
}

async function scoreFiles(workspace: Workspace, request: ScoreRequest): Promise<Run> {
  checkRequest(request);
  const created_at = request.at === undefined ? new Date().toISOString() : parseTime(request.at, "--at");
  const git = readGitState();
  const fields = new FieldNames(request.fields, request.scoreFields);
  const dataset = request.dataset === undefined ? null : await openDataset(request.dataset, fields);
  request.onInputs?.([request.outputs, ...(dataset?.paths ?? [])]);
  const metrics = await resolveMetrics(request.metrics, dataset);
  const pool = await openOutputs(request.outputs, fields, dataset === null);
  const cases = dataset === null ? selfContainedCases(pool) : joinedCases(dataset.samples, pool);
  const scored = await scoreCases(cases, metrics, workspace.closeLater(new Spool()));
  fields.checkAllMatched();
  const { model, label, meta, figures } = request;
  const run = assembleRun(scored, {
    id: newId(),
    suite: request.suite ?? dataset?.name ?? "default",
    model,
    label,
    meta,
    figures,
    created_at,
    git: await git,
    dataset: dataset?.name,
    gate: dataset?.gate,
    unknownIds: [...pool.waiting.keys()],
  });
  for (const doubt of doubtsAbout(run, pool.name, fields)) workspace.warn(doubt);
  return run;
}

function checkRequest({ outputs, dataset, suite, model, label }: ScoreRequest): void {
  if (outputs === STANDARD_INPUT && dataset === STANDARD_INPUT) {
    throw new InputError(
      null,
      "the outputs and the dataset cannot both come from standard input",
      "Name a file for one of them.",
    );
  }
  for (const [flag, name] of Object.entries({ "--suite": suite, "--model": model, "--label": label })) {
    if (name?.trim() === "") throw new InputError(flag, "the name is empty", "Give a name, or leave the flag out.");
    if (name !== undefined && flag !== "--suite" && isReservedName(name)) {
      throw new InputError(
        flag,
        `${quoted(name)} already names a run, so this one could not be found by it`,
        "Choose another name.",
      );
    }
  }
}
