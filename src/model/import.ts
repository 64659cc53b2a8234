import type { Comparison } from "./comparison.ts";
import type { Scope } from "./history.ts";
import type { RunSummary } from "./run.ts";

/** The gate's word on the newest run of one suite and model. */
export interface ScopeCheck extends Scope {
  passed: boolean;
  /** Null when nothing could be checked, and then `error` says why. */
  comparison: Comparison | null;
  error: string | null;
}

export interface ImportResult {
  /** The oldest first. */
  imported: RunSummary[];
  unchanged: string[];
  skipped: { path: string; reason: string }[];
  failed: { path: string; error: string }[];
  /** Present when a check was asked for. */
  checks?: ScopeCheck[];
}
