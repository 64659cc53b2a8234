import type Sqlite from "better-sqlite3";
import { getTableName } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { preparedOnce } from "./insert-row.ts";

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
    /** What stands before the bound values of the row at `offset` in its chunk. */
    private readonly prefix: (offset: number) => string,
  ) {}

  /** `values` holds the rows end to end. Chunk sizes are powers of two, so few statements are ever prepared. */
  each(values: readonly SqlValue[], run: (statement: Sqlite.Statement, chunk: SqlValue[]) => void): void {
    let at = 0;
    for (let rows = LARGEST_CHUNK; rows >= 1; rows /= 2) {
      for (const size = rows * this.width; at + size <= values.length; at += size) {
        if (!this.prepared.has(rows)) this.prepared.set(rows, this.prepare(rows));
        run(this.prepared.get(rows)!, values.slice(at, at + size));
      }
    }
  }

  private prepare(rows: number): Sqlite.Statement {
    return preparedOnce(this.sqlite, this.sqlFor(String(rows)), () => {
      const places = Array(this.width).fill("?").join();
      return this.sqlFor(Array.from({ length: rows }, (_, offset) => `(${this.prefix(offset)}${places})`).join());
    });
  }
}

export class BulkInsert<Table extends SQLiteTable> {
  private readonly statement: ChunkedStatement;
  private readonly shared: { parent?: number };

  /** `parent` is a column with the same key in every row. */
  constructor(
    sqlite: Sqlite.Database,
    table: Table,
    columns: readonly ColumnOf<Table>[],
    parent?: [ColumnOf<Table>, number],
  ) {
    this.shared = { parent: parent?.[1] };
    const names = parent === undefined ? columns : [parent[0], ...columns];
    const sqlFor = (tuples: string): string =>
      `INSERT OR ROLLBACK INTO ${getTableName(table)} (${names.join()}) VALUES ${tuples}`;
    this.statement = new ChunkedStatement(sqlite, columns.length, sqlFor, () =>
      parent === undefined ? "" : "@parent,",
    );
  }

  /** `values` holds the rows end to end. */
  insert(values: readonly SqlValue[]): void {
    this.statement.each(values, (statement, chunk) => statement.run(this.shared, ...chunk));
  }
}

/** A table whose rows are stored once and shared between runs. Use it inside one write transaction. */
export class SharedRows<Table extends SQLiteTable> {
  private readonly search: ChunkedStatement;
  private readonly inserter: BulkInsert<Table>;
  private readonly width: number;
  private readonly wasEmpty: boolean;
  lastKey: number;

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
    this.search = new ChunkedStatement(sqlite, identity.length, sqlFor, (offset) => `${offset},`);
    this.width = identity.length;
    this.inserter = new BulkInsert(sqlite, table, [...identity, ...others]);
    // SQLite numbers new rows on from the largest key, and this is the only writer.
    this.lastKey = sqlite.prepare(`SELECT coalesce(max(key), 0) FROM ${name}`).pluck().get() as number;
    this.wasEmpty = this.lastKey === 0;
  }

  /**
   * The key of each row, stored now if it is new. `identities` holds the rows end to end, and `addOthers` appends a new
   * row's other columns. No row may be given twice in one transaction.
   */
  keysFor(identities: readonly SqlValue[], addOthers?: (index: number, values: SqlValue[]) => void): number[] {
    const { width } = this;
    const keys = Array<number>(identities.length / width).fill(0);
    if (!this.wasEmpty) {
      let first = 0;
      this.search.each(identities, (statement, chunk) => {
        const lists = statement.raw().get(...chunk) as string[];
        const [offsets, found] = lists.map((list): number[] => JSON.parse(list));
        for (let at = 0; at < found!.length; at += 1) keys[first + offsets![at]!] = found![at]!;
        first += chunk.length / width;
      });
    }
    const fresh: SqlValue[] = [];
    for (let index = 0; index < keys.length; index += 1) {
      if (keys[index] !== 0) continue;
      keys[index] = ++this.lastKey;
      for (let column = 0; column < width; column += 1) fresh.push(identities[index * width + column] as SqlValue);
      addOthers?.(index, fresh);
    }
    this.inserter.insert(fresh);
    return keys;
  }
}
