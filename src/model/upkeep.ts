import type { RunSummary } from "./run.ts";

export interface Removal {
  runs: RunSummary[];
  /** Current baselines that met every condition, and stay. */
  spared: RunSummary[];
  /** False when nothing was removed: a dry run, a refusal to confirm, or no run to remove. */
  done: boolean;
  freed_bytes: number;
  /** Backups that still hold a run of `runs`. */
  backups: string[];
}

export interface HealthCheck {
  name: string;
  ok: boolean;
  finding: string;
  /** Null when there is nothing to mend. */
  remedy: string | null;
}

export interface SuiteSize {
  suite: string;
  runs: number;
  results: number;
  /** Inputs, ground truth, metadata and outputs, each counted once however many of the suite's runs hold it. */
  text_bytes: number;
}

export interface Health {
  path: string;
  ok: boolean;
  bytes: number;
  checks: HealthCheck[];
  suites: SuiteSize[];
  backups: string[];
}
