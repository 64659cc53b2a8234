import type { BaselineMove, RunSummary } from "./run.ts";

/** A move as it travels. One that settles a conflict replaces more than one other. */
export interface LoggedMove extends BaselineMove {
  also_replaces: string[];
}

/** Current moves of one suite and model that disagree. */
export interface BaselineConflict {
  suite: string;
  model: string | null;
  moves: BaselineMove[];
}

/** What an export or a push sent. */
export interface Sent {
  runs: RunSummary[];
  /** How many of the chosen runs the destination already had. */
  unchanged: number;
  /** The current baseline moves that were sent. */
  baselines: BaselineMove[];
  objects: number;
  bytes: number;
}

/** What a pull or a bundle brought. */
export interface Received {
  imported: RunSummary[];
  unchanged: RunSummary[];
  /** Ids of runs that were left out, because they had been removed here on purpose. */
  removed: string[];
  /** The baseline moves that arrived and are now current. */
  baselines: BaselineMove[];
  conflicts: BaselineConflict[];
  failed: { path: string; error: string }[];
}
