import type { Mapping } from "./json.ts";

export interface Sample {
  id: string;
  /** Text or structured JSON; null when there is none. */
  input: unknown;
  /** The ground truth: text or structured JSON; null when there is none. */
  expected: unknown;
  /** The sample's metadata, less its tags. */
  metadata: Mapping | null;
  tags: readonly string[];
  /** Keys of a dataset's sample that evalhist does not know. */
  extra: Mapping | null;
  /** Changes when the input, the ground truth or the scoring metadata does. */
  fingerprint: number;
}

export const USAGE_FIELDS = ["latency_ms", "cost_usd", "prompt_tokens", "completion_tokens"] as const;
export type Usage = Record<(typeof USAGE_FIELDS)[number], number | null>;

/** Latency, cost and tokens: better when lower, and gated only on request. */
export function isUsageMetric(name: string): boolean {
  return name === "total_tokens" || (USAGE_FIELDS as readonly string[]).includes(name);
}

/** What the system answered to one sample, once. */
export interface Output {
  /** Text or structured JSON; null when there is none. */
  value: unknown;
  repeat: number | null;
  /** Why there is no usable answer. Every metric fails on such an output. */
  error: string | null;
  trajectory: unknown;
  usage: Usage | null;
  /** Scores saved with the output, until scoring moves them into the run's table. */
  saved: ReadonlyMap<string, number | null> | null;
}

/** A sample and its outputs, one for each repeat. It has at least one. */
export interface Case {
  sample: Sample;
  outputs: Output[];
}
