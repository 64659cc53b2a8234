import type { RunSummary } from "./run.ts";

export interface RescoredRun {
  original: RunSummary;
  /** The run that now stands for the original. */
  run: RunSummary;
  /** False when a stored run already had these very results, so that nothing was added. */
  stored: boolean;
  baseline_moved: boolean;
}

export interface Rescored {
  rescored: RescoredRun[];
  /** Runs that could not be rescored, when others could. */
  skipped: { run: RunSummary; reason: string }[];
}
