import { and, desc, eq, gte, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { grouped } from "../model/groups.ts";
import type { Aggregates, RunFilter, RunSummary } from "../model/run.ts";
import type { Database } from "./database.ts";
import { figures, runMetrics, runs } from "./schema.ts";

export interface RunQuery extends RunFilter {
  /** Finds superseded runs too; every other query leaves them out. */
  idPrefix?: string;
  label?: string;
  since?: string;
  limit?: number;
}

function conditions({ suite, model, branch, meta = {}, idPrefix, label, since }: RunQuery): SQL | undefined {
  return and(
    suite === undefined ? undefined : eq(runs.suite, suite),
    model === undefined ? undefined : model ? eq(runs.model, model) : isNull(runs.model),
    branch === undefined ? undefined : eq(runs.git_branch, branch),
    label === undefined ? undefined : eq(runs.label, label),
    since === undefined ? undefined : gte(runs.created_at, since),
    ...Object.entries(meta).map(
      ([key, value]) =>
        sql`EXISTS (SELECT 1 FROM json_each(${runs.meta}) pair WHERE pair.key = ${key} AND pair.value = ${value})`,
    ),
    idPrefix === undefined
      ? sql`NOT EXISTS (SELECT 1 FROM ${runs} newer WHERE newer.first_version = ${runs.first_version}
          AND (newer.depth, newer.finished_at, newer.id) > (${runs.depth}, ${runs.finished_at}, ${runs.id}))`
      : sql`${runs.id} >= ${idPrefix} AND ${runs.id} < ${`${idPrefix}~`}`,
  );
}

/** Runs that match, newest first by their own time. No samples are read. */
export function findRuns({ orm }: Database, query: RunQuery): RunSummary[] {
  const { key, id, suite, model, label, created_at, git_commit, git_branch, meta, finished, supersedes } = runs;
  const { total_samples, total_failures, overall } = runs;
  const rows = orm
    .select({
      key,
      id,
      suite,
      model,
      label,
      created_at,
      git_commit,
      git_branch,
      meta,
      finished,
      supersedes,
      total_samples,
      total_failures,
      overall,
    })
    .from(runs)
    .where(conditions(query))
    .orderBy(desc(runs.created_at), desc(runs.started_at), desc(runs.id))
    .limit(query.limit ?? Number.MAX_SAFE_INTEGER)
    .all();
  const keys = sql`(SELECT value FROM json_each(${JSON.stringify(rows.map((row) => row.key))}))`;
  const { run, name, mean, p50, p95, pass_rate, scored, skipped, failures } = runMetrics;
  const metricRows = orm
    .select({ run, name, mean, p50, p95, pass_rate, scored, skipped, failures })
    .from(runMetrics)
    .where(inArray(run, keys))
    .orderBy(runMetrics.key)
    .all();
  const metricsOf = byRun(
    metricRows,
    ({ mean, p50, p95, pass_rate, scored, skipped, failures }): Aggregates => ({
      mean,
      p50,
      p95,
      pass_rate,
      scored,
      skipped,
      failures,
    }),
  );
  const figuresOf = byRun(orm.select().from(figures).where(inArray(figures.run, keys)).all(), ({ value }) => value);
  return rows.map((row) => ({
    id: row.id,
    suite: row.suite,
    model: row.model,
    label: row.label,
    created_at: row.created_at,
    git: row.git_commit === null ? null : { commit: row.git_commit, branch: row.git_branch },
    meta: row.meta,
    finished: row.finished,
    supersedes: row.supersedes,
    total_samples: row.total_samples,
    total_failures: row.total_failures,
    overall: row.overall,
    metrics: metricsOf(row.key),
    figures: figuresOf(row.key),
  }));
}

function byRun<Row extends { run: number; name: string }, Value>(
  rows: readonly Row[],
  contentOf: (row: Row) => Value,
): (run: number) => Record<string, Value> {
  const groups = grouped(rows, ({ run }) => run);
  return (run) => Object.fromEntries((groups.get(run) ?? []).map((row) => [row.name, contentOf(row)]));
}

/** Every suite, model and label in use, for suggesting one. */
export function knownNames({ orm }: Database, column: "suite" | "model" | "label"): string[] {
  return orm
    .selectDistinct({ name: runs[column] })
    .from(runs)
    .all()
    .flatMap(({ name }) => name ?? []);
}

/** Each run's id, to that of its night's first version. */
export function firstVersions({ orm }: Database): Map<string, string> {
  return new Map(orm.select({ id: runs.id, first: runs.first_version }).from(runs).values() as [string, string][]);
}
