import { eq } from "drizzle-orm";
import type { Run, RunSummary } from "../model/run.ts";
import type { Database } from "./database.ts";
import { textlessRuns } from "./exchange-schema.ts";
import { saveRun } from "./save-run.ts";
import { removedRuns, runs } from "./schema.ts";
import { findRuns, type RunQuery } from "./summaries.ts";

export type Holding = "whole" | "textless" | "removed" | "absent";

/** What this database has of a run. Only a whole one can be scored again. */
export function holdingOf({ sqlite }: Database, id: string): Holding {
  const query = `SELECT coalesce(
    (SELECT iif(key IN textless_runs, 'textless', 'whole') FROM runs WHERE id = :id),
    (SELECT 'removed' FROM removed_runs WHERE id = :id), 'absent')`;
  return sqlite.prepare(query).pluck().get({ id }) as Holding;
}

/** Superseded runs too, the newest first. */
export function everyRun(database: Database, query: RunQuery = {}): RunSummary[] {
  return findRuns(database, { ...query, idPrefix: "" });
}

/**
 * Stores a run from elsewhere, in place of any copy that is here. `isWanted` is asked under the write lock, since
 * another process may be receiving the same run. A copy that is replaced leaves orphans.
 */
export function saveReceived(
  database: Database,
  run: Run,
  hasText: boolean,
  isWanted: (held: Holding) => boolean,
): boolean {
  const { orm } = database;
  const { id } = run.summary;
  return database.write(() => {
    if (!isWanted(holdingOf(database, id))) return false;
    orm.delete(runs).where(eq(runs.id, id)).run();
    orm.delete(removedRuns).where(eq(removedRuns.id, id)).run();
    saveRun(database, run);
    if (!hasText)
      orm
        .insert(textlessRuns)
        .select(orm.select({ run: runs.key }).from(runs).where(eq(runs.id, id)))
        .run();
    return true;
  });
}

/** Lets `work` read the database as it is now, whatever other processes store or remove meanwhile. */
export async function inSnapshot<Result>({ sqlite }: Database, work: () => Promise<Result>): Promise<Result> {
  sqlite.exec("BEGIN");
  try {
    return await work();
  } finally {
    if (sqlite.inTransaction) sqlite.exec("ROLLBACK");
  }
}
