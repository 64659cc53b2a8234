import { and, eq, sql } from "drizzle-orm";
import type { RunSummary } from "../model/run.ts";
import type { Database } from "./database.ts";
import { imports } from "./import-schema.ts";
import { insertRow } from "./insert-row.ts";
import { removedRuns, runs } from "./schema.ts";

export type ImportRow = typeof imports.$inferSelect;
export type Presence = "stored" | "removed" | "absent";

/** The record of what was imported. Its queries are asked once for each file, so they are prepared once. */
export class ImportLog {
  private readonly bySource;
  private readonly stored;
  private readonly removed;
  private readonly atTime;
  private readonly forget;

  constructor(readonly database: Database) {
    const { orm } = database;
    const id = sql.placeholder("id");
    this.bySource = orm.select().from(imports).where(eq(imports.source, id)).prepare();
    this.stored = orm.select({ id: runs.id }).from(runs).where(eq(runs.id, id)).prepare();
    this.removed = orm.select().from(removedRuns).where(eq(removedRuns.id, id)).prepare();
    this.forget = orm.delete(imports).where(eq(imports.source, id)).prepare();
    this.atTime = orm
      .select({ id: runs.id, supersedes: runs.supersedes, origin: imports.origin })
      .from(runs)
      .leftJoin(imports, eq(imports.run, runs.id))
      .where(
        and(
          eq(runs.created_at, sql.placeholder("created_at")),
          eq(runs.suite, sql.placeholder("suite")),
          sql`${runs.model} IS ${sql.placeholder("model")}`,
        ),
      )
      .prepare();
  }

  runsFrom(source: string): ImportRow[] {
    return this.bySource.all({ id: source });
  }

  presenceOf(id: string): Presence {
    if (this.stored.get({ id }) !== undefined) return "stored";
    return this.removed.get({ id }) === undefined ? "absent" : "removed";
  }

  /** The runs of one suite, model and time that nothing supersedes, each with the origins of it and its forerunners. */
  runsAt({ suite, model, created_at }: RunSummary): { id: string; origins: string[] }[] {
    const rows = this.atTime.all({ suite, model, created_at });
    const superseded = new Set(rows.map(({ supersedes }) => supersedes));
    return [...new Set(rows.map(({ id }) => id))]
      .filter((id) => !superseded.has(id))
      .map((id) => {
        const lineage = new Set<string | null>([id]);
        for (const member of lineage) for (const row of rows) if (row.id === member) lineage.add(row.supersedes);
        return { id, origins: rows.flatMap((row) => (lineage.has(row.id) && row.origin) || []) };
      });
  }

  /** Call these two inside the write that stores the runs. */
  record(source: string, rows: readonly Omit<ImportRow, "source">[]): void {
    this.forget.run({ id: source });
    for (const row of new Map(rows.map((one) => [one.run, one])).values())
      insertRow(this.database.sqlite, imports, { source, ...row });
  }

  forgetRemoval(id: string): void {
    this.database.orm.delete(removedRuns).where(eq(removedRuns.id, id)).run();
  }
}
