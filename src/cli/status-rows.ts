import type { RunSummary } from "../model/run.ts";

/** Flat records of runs, and of what a command did with them. */
export function statusRows(status: string, runs: readonly RunSummary[]): Record<string, string | number | null>[] {
  return runs.map(({ id, suite, model, label, created_at, total_samples }) => ({
    status,
    id,
    suite,
    model,
    label,
    created_at,
    total_samples,
  }));
}
