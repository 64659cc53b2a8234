// No file is on record for a run that was pulled, and its file gives another id once the dataset or a metric differs.
// So when such a run is pruned, its names and time are recorded in place of a file.
import type { RunSummary } from "../../model/run.ts";
import type { ImportLog } from "../../store/imports.ts";
import { digestOf } from "./source-keys.ts";

function nightKey({ suite, model, label, created_at }: RunSummary): string {
  return digestOf(["pruned", suite, model, label, created_at]);
}

/** Call it inside the write that removes the runs, before they go. */
export function recordPrunedNights(log: ImportLog, runs: readonly RunSummary[]): void {
  for (const run of runs) {
    if (!log.runsAt(run).some(({ id, origins }) => id === run.id && origins.length === 0)) continue;
    const key = nightKey(run);
    log.record(key, [{ run: run.id, origin: key, suite: run.suite, model: run.model }]);
  }
}

/** The id of the pruned run that `run` would bring back, if there is one. */
export function prunedNightOf(log: ImportLog | undefined, run: RunSummary): string | undefined {
  return log?.runsFrom(nightKey(run)).find((row) => log.presenceOf(row.run) === "removed")?.run;
}
