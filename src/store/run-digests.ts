import { createHash } from "node:crypto";
import type { Aggregates, MetricColumn, SampleIndex, ScoreTable } from "../model/run.ts";
import { scoresBySample } from "../scoring/sample-scores.ts";

// Stored with each run, so that a trend reads no samples. What goes into the hashes can never change.

/** A sum of one hash for each sample, so that their order does not matter. */
export function sampleSetOf({ ids, fingerprints }: SampleIndex): number {
  let sum = 0;
  for (let sample = 0; sample < ids.length; sample += 1) {
    const id = ids[sample]!;
    let bits = fingerprints[sample]! ^ id.length;
    for (let at = 0; at < id.length; at += 1) {
      bits = Math.imul(bits ^ id.charCodeAt(at), 0x9e3779b1);
      bits ^= bits >>> 15;
    }
    sum = (sum + Math.imul(bits, 0x85ebca6b)) | 0;
  }
  return sum;
}

export function layoutOf({ ids, fingerprints, firstRow }: SampleIndex): string {
  return createHash("sha256")
    .update(JSON.stringify(ids))
    .update(new Float64Array(fingerprints))
    .update(new Uint32Array(firstRow))
    .digest("hex")
    .slice(0, 16);
}

export function deviationOf(table: ScoreTable, column: MetricColumn, { mean, scored }: Aggregates): number | null {
  if (mean === null || scored < 2) return null;
  const { scores } = scoresBySample({ ...table, columns: [column] })[0]!;
  let squares = 0;
  for (let sample = 0; sample < scores.length; sample += 1) {
    if (!Number.isNaN(scores[sample])) squares += (scores[sample]! - mean) ** 2;
  }
  return Math.sqrt(squares / (scored - 1));
}
