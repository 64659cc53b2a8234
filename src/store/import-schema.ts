import { index, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Which runs each imported source gave. There is no foreign key, because a pruned night must not come back. */
export const imports = sqliteTable(
  "imports",
  {
    /** A hash of the source's content and of the names and time that it was imported under. */
    source: text().notNull(),
    run: text().notNull(),
    /** The tool's own id for the run, or else a hash of the file's path. It tells a rewritten source from another. */
    origin: text().notNull(),
    suite: text().notNull(),
    model: text(),
  },
  (table) => [primaryKey({ columns: [table.source, table.run] }), index("imports_by_run").on(table.run)],
);
