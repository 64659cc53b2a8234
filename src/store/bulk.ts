import type Sqlite from "better-sqlite3";
import { getTableName } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";

export type SqlValue = string | number | null;
type ColumnOf<Table extends SQLiteTable> = keyof Table["_"]["columns"] & string;

const LARGEST_CHUNK = 128;

/** Runs one statement over many rows. A call into SQLite for each row would cost more than the row does. */
class ChunkedStatement {
  private readonly prepared = new Map<number, Sqlite.Statement>();

  constructor(
    private readonly sqlite: Sqlite.Database,
    private readonly width: number,
    private readonly sqlFor: (tuples: string) => string,
    private readonly tuple = `(${Array(width).fill("?").join()})`,
  ) {}

  /** `values` holds the rows end to end. Chunk sizes are powers of two, so few statements are ever prepared. */
  each(values: readonly SqlValue[], run: (statement: Sqlite.Statement, chunk: SqlValue[]) => void): void {
    let at = 0;
    for (let rows = LARGEST_CHUNK; rows >= 1; rows /= 2) {
      for (const size = rows * this.width; at + size <= values.length; at += size) {
        if (!this.prepared.has(rows))
          this.prepared.set(rows, this.sqlite.prepare(this.sqlFor(Array(rows).fill(this.tuple).join())));
        run(this.prepared.get(rows)!, values.slice(at, at + size));
      }
    }
  }
}

export class BulkInsert<Table extends SQLiteTable> {
  private readonly statement: ChunkedStatement;

  /** `parent` is a column with the same key in every row. */
  constructor(
    sqlite: Sqlite.Database,
    table: Table,
    columns: readonly ColumnOf<Table>[],
    parent?: [ColumnOf<Table>, number],
  ) {
    const names = parent === undefined ? columns : [parent[0], ...columns];
    const tuple = `(${[...(parent === undefined ? [] : [parent[1]]), ...columns.map(() => "?")].join()})`;
    const sqlFor = (tuples: string): string =>
      `INSERT OR ROLLBACK INTO ${getTableName(table)} (${names.join()}) VALUES ${tuples}`;
    this.statement = new ChunkedStatement(sqlite, columns.length, sqlFor, tuple);
  }

  /** `values` holds the rows end to end. */
  insert(values: readonly SqlValue[]): void {
    this.statement.each(values, (statement, chunk) => statement.run(...chunk));
  }
}

/** A table whose rows are stored once and shared between runs. Use it inside one write transaction. */
export class SharedRows<Table extends SQLiteTable> {
  private readonly search: ChunkedStatement;
  private readonly inserter: BulkInsert<Table>;
  private readonly wasEmpty: boolean;
  private lastKey: number;

  /** Rows are equal when their `identity` columns are. `others` follow from those. */
  constructor(
    sqlite: Sqlite.Database,
    table: Table,
    identity: readonly ColumnOf<Table>[],
    others: readonly ColumnOf<Table>[] = [],
  ) {
    const name = getTableName(table);
    const equal = identity.map((column, index) => `known.${column} IS wanted.column${index + 2}`).join(" AND ");
    const sqlFor = (tuples: string): string =>
      `SELECT json_group_array(wanted.column1), json_group_array(known.key) FROM (VALUES ${tuples}) wanted CROSS JOIN ${name} known ON ${equal}`;
    this.search = new ChunkedStatement(sqlite, identity.length + 1, sqlFor);
    this.inserter = new BulkInsert(sqlite, table, ["key", ...identity, ...others]);
    this.lastKey = sqlite.prepare(`SELECT coalesce(max(key), 0) FROM ${name}`).pluck().get() as number;
    this.wasEmpty = this.lastKey === 0;
  }

  /** The key of each row, stored now if it is new. No row may be given twice in one transaction. */
  keysFor(identities: readonly SqlValue[][], othersOf: (index: number) => SqlValue[] = () => []): number[] {
    const keys = Array<number>(identities.length).fill(0);
    if (!this.wasEmpty) {
      const wanted: SqlValue[] = [];
      for (const [index, identity] of identities.entries()) wanted.push(index, ...identity);
      this.search.each(wanted, (statement, chunk) => {
        const [indexes, found] = (statement.raw().get(...chunk) as string[]).map((list): number[] => JSON.parse(list));
        for (const [at, index] of indexes!.entries()) keys[index] = found![at]!;
      });
    }
    const fresh: SqlValue[] = [];
    for (const [index, identity] of identities.entries()) {
      if (keys[index] !== 0) continue;
      keys[index] = ++this.lastKey;
      fresh.push(this.lastKey, ...identity, ...othersOf(index));
    }
    this.inserter.insert(fresh);
    return keys;
  }
}
