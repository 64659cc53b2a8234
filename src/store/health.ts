import { codeOf, messageOf } from "../model/errors.ts";
import type { SuiteSize } from "../model/upkeep.ts";
import type { Database } from "./database.ts";

/** What SQLite finds wrong with the file's pages, indexes and references. */
export function integrityFaults({ sqlite }: Database): string[] {
  const lines = (query: string): string[] => sqlite.prepare(query).pluck().all() as string[];
  try {
    const damage = lines("PRAGMA integrity_check(5)").filter((line) => line !== "ok");
    if (damage.length > 0) return damage.map((line) => line.replace(/^\*.*\n/, "").split("\n")[0]!);
    return lines(
      `SELECT DISTINCT 'rows of ' || "table" || ' refer to missing ' || parent FROM pragma_foreign_key_check`,
    );
  } catch (error) {
    if (!codeOf(error)?.startsWith("SQLITE_CORRUPT")) throw error;
    return [messageOf(error)];
  }
}

/** Ids of the runs whose rows do not add up to their summary. */
export function partialRuns({ sqlite }: Database): string[] {
  const query = `SELECT id FROM runs
    WHERE total_samples <> (SELECT count(DISTINCT sample) FROM results WHERE run = runs.key)
      OR total_failures <> (SELECT count(*) FROM run_metrics JOIN failures ON metric = key WHERE run = runs.key)
      OR EXISTS (SELECT 1 FROM run_metrics
        WHERE run = runs.key AND scored > (SELECT count(*) FROM scores WHERE metric = run_metrics.key))`;
  return sqlite.prepare(query).pluck().all() as string[];
}

/** The largest first. */
export function suiteSizes({ sqlite }: Database): SuiteSize[] {
  const results = "FROM runs own CROSS JOIN results ON results.run = own.key WHERE own.suite = runs.suite";
  const bytes = (table: string, reference: string, columns: readonly string[]): string =>
    `(SELECT ${columns.map((column) => `total(octet_length(${column}))`).join(" + ")}
      FROM ${table} WHERE key IN (SELECT results.${reference} ${results}))`;
  const query = `SELECT suite, count(*) AS runs, (SELECT count(*) ${results}) AS results,
      ${bytes("samples", "sample", ["input", "expected", "metadata", "extra"])}
      + ${bytes("outputs", "output", ["output", "trajectory"])} AS text_bytes
    FROM runs GROUP BY suite ORDER BY text_bytes DESC, suite`;
  return sqlite.prepare(query).all() as SuiteSize[];
}
