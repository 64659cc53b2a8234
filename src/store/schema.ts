import { sql } from "drizzle-orm";
import { index, integer, primaryKey, real, sqliteTable, sqliteView, text } from "drizzle-orm/sqlite-core";
import type { GateSettings } from "../model/gate.ts";
import type { Mapping } from "../model/json.ts";
import type { Panel } from "../model/panel.ts";

// A `key` is a row's number in this file alone. An `id` means the same on every machine.

export const runs = sqliteTable(
  "runs",
  {
    key: integer().primaryKey(),
    id: text().notNull().unique(),
    suite: text().notNull(),
    model: text(),
    label: text(),
    created_at: text().notNull(),
    git_commit: text(),
    git_branch: text(),
    meta: text({ mode: "json" }).$type<Record<string, string>>().notNull(),
    finished: integer({ mode: "boolean" }).notNull(),
    /** No foreign key: the older run may have been removed, or may never have reached this machine. */
    supersedes: text(),
    /** The id of this night's first version, and how many lead up to this one. Only the deepest is listed. */
    first_version: text().notNull(),
    depth: integer().notNull(),
    total_samples: integer().notNull(),
    total_failures: integer().notNull(),
    overall: real(),
    /** Equal for runs of the same unedited samples, in any order. */
    sample_set: integer().notNull(),
    /** Equal for runs that also hold those samples at the same positions. */
    layout: text().notNull(),
    dataset: text(),
    gate: text({ mode: "json" }).$type<Partial<GateSettings>>().notNull(),
    started_at: real().notNull(),
    finished_at: real().notNull(),
    /** These are last, because they can be long and a listing does not read them. */
    panel: text({ mode: "json" }).$type<Panel>(),
    unknown_ids: text({ mode: "json" }).$type<string[]>().notNull(),
  },
  (table) => [index("runs_by_time").on(table.created_at), index("runs_by_first_version").on(table.first_version)],
);

const runKey = () =>
  integer()
    .notNull()
    .references(() => runs.key, { onDelete: "cascade" });

/** Each metric of each run: how it was set up, and its aggregates. */
export const runMetrics = sqliteTable(
  "run_metrics",
  {
    key: integer().primaryKey(),
    run: runKey(),
    name: text().notNull(),
    type: text().notNull(),
    options: text({ mode: "json" }).$type<Mapping>().notNull(),
    direction: text({ enum: ["higher", "lower"] }).notNull(),
    range_min: real(),
    range_max: real(),
    pass: real(),
    weight: real().notNull(),
    mean: real(),
    /** The standard deviation between samples; null with fewer than two scores. */
    deviation: real(),
    p50: real(),
    p95: real(),
    pass_rate: real(),
    scored: integer().notNull(),
    skipped: integer().notNull(),
    failures: integer().notNull(),
  },
  (table) => [index("run_metrics_by_run").on(table.run)],
);

export const figures = sqliteTable(
  "figures",
  { run: runKey(), name: text().notNull(), value: real().notNull() },
  (table) => [primaryKey({ columns: [table.run, table.name] })],
);

/** Each version of each sample, once however many runs hold it. */
export const samples = sqliteTable(
  "samples",
  {
    key: integer().primaryKey(),
    id: text().notNull(),
    /** Only narrows the search for an equal row; the row's content decides. */
    checksum: integer().notNull(),
    fingerprint: integer().notNull(),
    tags: text().notNull(),
    metadata: text(),
    extra: text(),
    input_is_json: integer().notNull(),
    expected_is_json: integer().notNull(),
    input: text(),
    expected: text(),
  },
  (table) => [index("samples_by_id").on(table.id, table.checksum)],
);

/** Each distinct answer to a sample version, once. */
export const outputs = sqliteTable(
  "outputs",
  {
    key: integer().primaryKey(),
    sample: integer()
      .notNull()
      .references(() => samples.key),
    checksum: integer().notNull(),
    output_is_json: integer().notNull(),
    output: text(),
    trajectory: text(),
  },
  (table) => [index("outputs_by_sample").on(table.sample, table.checksum)],
);

/** One row for each repeat of each sample of a run, in dataset order. */
export const results = sqliteTable(
  "results",
  {
    run: runKey(),
    position: integer().notNull(),
    sample: integer()
      .notNull()
      .references(() => samples.key),
    output: integer().references(() => outputs.key),
    repeat: integer(),
    error: text(),
  },
  (table) => [primaryKey({ columns: [table.run, table.position] })],
);

const outcomeKey = () => ({
  metric: integer()
    .notNull()
    .references(() => runMetrics.key, { onDelete: "cascade" }),
  position: integer().notNull(),
});

/** A result with no row here or in `failures` was skipped by that metric. */
export const scores = sqliteTable("scores", { ...outcomeKey(), score: real().notNull() }, (table) => [
  primaryKey({ columns: [table.metric, table.position] }),
]);

export const failures = sqliteTable("failures", { ...outcomeKey(), error: text().notNull() }, (table) => [
  primaryKey({ columns: [table.metric, table.position] }),
]);

/** The log of baselines. Runs are named by id, with no foreign key, because the log outlives them. */
export const baselineMoves = sqliteTable("baseline_moves", {
  id: text().primaryKey(),
  suite: text().notNull(),
  model: text(),
  run: text(),
  replaces: text(),
  note: text(),
  moved_at: text().notNull(),
});

/** Ids of runs that were removed on purpose, so that the same run arriving again can be told from a new one. */
export const removedRuns = sqliteTable("removed_runs", {
  id: text().primaryKey(),
  removed_at: text().notNull(),
});

export const runScores = sqliteView("run_scores", {}).as(
  sql`SELECT runs.id AS run, runs.suite, runs.model, runs.label, runs.created_at,
  samples.id AS sample, samples.tags, results.repeat, run_metrics.name AS metric, scores.score, failures.error
FROM runs
JOIN run_metrics ON run_metrics.run = runs.key
JOIN results ON results.run = runs.key
JOIN samples ON samples.key = results.sample
LEFT JOIN scores ON scores.metric = run_metrics.key AND scores.position = results.position
LEFT JOIN failures ON failures.metric = run_metrics.key AND failures.position = results.position`,
);

export const runOutputs = sqliteView("run_outputs", {}).as(
  sql`SELECT runs.id AS run, runs.suite, runs.model, runs.label, runs.created_at,
  samples.id AS sample, samples.tags, results.repeat, samples.input, samples.expected, outputs.output, results.error
FROM runs
JOIN results ON results.run = runs.key
JOIN samples ON samples.key = results.sample
LEFT JOIN outputs ON outputs.key = results.output`,
);
