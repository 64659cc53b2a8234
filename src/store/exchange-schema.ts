import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { runs } from "./schema.ts";

/** Runs that arrived with their numbers only. */
export const textlessRuns = sqliteTable("textless_runs", {
  run: integer()
    .primaryKey()
    .references(() => runs.key, { onDelete: "cascade" }),
});

/** The further moves that a move replaced, when it settled a conflict. */
export const baselineMerges = sqliteTable(
  "baseline_merges",
  { move: text().notNull(), replaces: text().notNull() },
  (table) => [primaryKey({ columns: [table.move, table.replaces] })],
);
