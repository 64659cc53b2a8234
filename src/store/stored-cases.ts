import type Sqlite from "better-sqlite3";
import { beginStep } from "../model/progress.ts";
import type { CaseSource, SampleIndex } from "../model/run.ts";
import type { Case, Output, Sample } from "../model/sample.ts";
import type { Database } from "./database.ts";
import { removedMeanwhile } from "./faults.ts";
import { fromStored } from "./stored-value.ts";

const BATCH_CASES = 200;

interface ResultRow {
  repeat: number | null;
  error: string | null;
  input: string | null;
  input_is_json: number;
  expected: string | null;
  expected_is_json: number;
  metadata: string | null;
  extra: string | null;
  output: string | null;
  output_is_json: number | null;
  trajectory: string | null;
}

/** A stored run's text. */
export class StoredCases implements CaseSource {
  private readonly select: Sqlite.Statement<[number, number, number], ResultRow>;

  constructor(
    { sqlite }: Database,
    private readonly run: number,
    private readonly index: SampleIndex,
  ) {
    this.select = sqlite.prepare(
      `SELECT repeat, error, input, input_is_json, expected, expected_is_json, metadata, extra,
         outputs.output, output_is_json, trajectory
       FROM results
       CROSS JOIN samples ON samples.key = results.sample
       LEFT JOIN outputs ON outputs.key = results.output
       WHERE run = ? AND position >= ? AND position < ? ORDER BY position`,
    );
  }

  *batches(): Generator<Case[]> {
    const count = this.index.ids.length;
    const read = beginStep("Reading samples", count);
    for (let start = 0; start < count; start += BATCH_CASES) {
      const cases = this.read(start, Math.min(start + BATCH_CASES, count));
      yield cases;
      read(cases.length);
    }
  }

  at(index: number): Case {
    return this.read(index, index + 1)[0]!;
  }

  private read(start: number, end: number): Case[] {
    const { firstRow } = this.index;
    const offset = firstRow[start]!;
    const rows = this.select.all(this.run, offset, firstRow[end]!);
    if (rows.length !== firstRow[end]! - offset) throw removedMeanwhile();
    const cases: Case[] = [];
    for (let sample = start; sample < end; sample += 1) {
      const own = rows.slice(firstRow[sample]! - offset, firstRow[sample + 1]! - offset);
      cases.push({ sample: this.sampleOf(sample, own[0]!), outputs: own.map(outputOf) });
    }
    return cases;
  }

  private sampleOf(sample: number, row: ResultRow): Sample {
    const { ids, tags, fingerprints } = this.index;
    return {
      id: ids[sample]!,
      input: fromStored(row.input, row.input_is_json),
      expected: fromStored(row.expected, row.expected_is_json),
      metadata: fromStored(row.metadata),
      tags: tags[sample]!,
      extra: fromStored(row.extra),
      fingerprint: fingerprints[sample]!,
    };
  }
}

function outputOf({ output, output_is_json, repeat, error, trajectory }: ResultRow): Output {
  return { value: fromStored(output, output_is_json), repeat, error, trajectory: fromStored(trajectory), saved: null };
}
