import { eq } from "drizzle-orm";
import type { MetricColumn, Run, RunSummary, SampleIndex } from "../model/run.ts";
import type { Database } from "./database.ts";
import { removedMeanwhile } from "./faults.ts";
import { failures, runMetrics, runs } from "./schema.ts";
import { StoredCases } from "./stored-cases.ts";

/** Reads the numbers of runs. Their text stays in the database until it is asked for. */
export class RunLoader {
  /** Runs of one dataset have the same samples, which are then read once. */
  private last: { sampleKeys: string; index: SampleIndex } | undefined;

  constructor(private readonly database: Database) {}

  load(summary: RunSummary): Run {
    // One transaction, so that a run that another process is removing is read whole or not at all.
    return this.database.sqlite.transaction(() => this.read(summary))();
  }

  private read(summary: RunSummary): Run {
    const { orm } = this.database;
    const row = orm.select().from(runs).where(eq(runs.id, summary.id)).get();
    if (row === undefined) throw removedMeanwhile();
    const index = this.sampleIndex(row.key);
    const metrics = orm.select().from(runMetrics).where(eq(runMetrics.run, row.key)).orderBy(runMetrics.key).all();
    const { dataset, gate, panel } = row;
    return {
      summary,
      context: {
        dataset,
        gate,
        panel,
        lineage: { first: row.first_version, depth: row.depth },
        unknownIds: row.unknown_ids,
        startedAt: row.started_at,
        finishedAt: row.finished_at,
      },
      table: { ...index, columns: metrics.map((metric) => this.column(metric, index.firstRow.at(-1)!)) },
      cases: new StoredCases(this.database, row.key, index),
    };
  }

  // Each column crosses from SQLite as one JSON list, which is several times faster than a value at a time.
  private sampleIndex(run: number): SampleIndex {
    const { sqlite } = this.database;
    const sampleKeys = sqlite
      .prepare("SELECT json_group_array(sample) FROM (SELECT sample FROM results WHERE run = ? ORDER BY position)")
      .pluck()
      .get(run) as string;
    if (this.last?.sampleKeys === sampleKeys) return this.last.index;
    const keys: number[] = JSON.parse(sampleKeys);
    const firstRow: number[] = [];
    for (let row = 0; row < keys.length; row += 1) if (row === 0 || keys[row] !== keys[row - 1]) firstRow.push(row);
    const lists = sqlite
      .prepare(
        `SELECT json_group_array(samples.id), json_group_array(samples.fingerprint), json_group_array(samples.tags)
         FROM json_each(?) wanted CROSS JOIN samples ON samples.key = wanted.value`,
      )
      .raw()
      .get(firstRow.length === keys.length ? sampleKeys : JSON.stringify(firstRow.map((row) => keys[row]))) as string[];
    const [ids, fingerprints, tagTexts] = lists.map((list) => JSON.parse(list)) as [string[], number[], string[]];
    const tagLists = new Map<string, string[]>();
    const tags = tagTexts.map((text) => tagLists.get(text) ?? tagLists.set(text, JSON.parse(text)).get(text)!);
    firstRow.push(keys.length);
    this.last = { sampleKeys, index: { ids, fingerprints, tags, firstRow } };
    return this.last.index;
  }

  private column(stored: typeof runMetrics.$inferSelect, rowCount: number): MetricColumn {
    const { key, name, type, options, direction, range_min, range_max, pass, weight } = stored;
    const read = (column: "score" | "position"): number[] =>
      this.database.sqlite
        .prepare(`SELECT ${column} FROM scores WHERE metric = ? ORDER BY position`)
        .pluck()
        .all(key) as number[];
    const present = read("score");
    const scores = new Float64Array(rowCount).fill(Number.NaN);
    if (present.length === rowCount) scores.set(present);
    else for (const [at, row] of read("position").entries()) scores[row] = present[at]!;
    const failed =
      stored.failures === 0
        ? []
        : this.database.orm
            .select({ position: failures.position, error: failures.error })
            .from(failures)
            .where(eq(failures.metric, key))
            .values();
    const range = range_min === null || range_max === null ? null : ([range_min, range_max] as const);
    return {
      metric: { name, type, options, direction, range, pass, weight },
      scores,
      failures: new Map(failed as [number, string][]),
    };
  }
}
