import type Sqlite from "better-sqlite3";
import { getTableColumns, getTableName } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";

const PREPARED = new WeakMap<Sqlite.Database, Map<string, Sqlite.Statement>>();

/** A statement that is compiled once for each `name`. An import stores many runs, and would spend its time compiling. */
export function preparedOnce(sqlite: Sqlite.Database, name: string, sql: () => string): Sqlite.Statement {
  if (!PREPARED.has(sqlite)) PREPARED.set(sqlite, new Map());
  const prepared = PREPARED.get(sqlite)!;
  if (!prepared.has(name)) prepared.set(name, sqlite.prepare(sql()));
  return prepared.get(name)!;
}

/** Inserts as drizzle would, without building the query anew, and returns the row's key. */
export function insertRow<Table extends SQLiteTable>(
  sqlite: Sqlite.Database,
  table: Table,
  row: Table["$inferInsert"],
): number {
  const given = Object.entries(getTableColumns(table))
    .map(([name, column]) => ({ column, value: (row as Record<string, unknown>)[name] }))
    .filter(({ value }) => value !== undefined);
  const names = given.map(({ column }) => `"${column.name}"`);
  const sql = `INSERT INTO ${getTableName(table)} (${names.join()}) VALUES (${names.map(() => "?").join()})`;
  const values = given.map(({ column, value }) => (value === null ? null : column.mapToDriverValue(value)));
  return Number(preparedOnce(sqlite, sql, () => sql).run(values).lastInsertRowid);
}
