import { readFileSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { StorageError } from "../model/errors.ts";
import { isBusy } from "./faults.ts";

/** "evhs", in the file's header. */
const APPLICATION_ID = 0x65766873;
const MIGRATIONS = new URL("../../migrations/", import.meta.url);
const QUIET_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 30 * 60_000;

/** An open history file. */
export class Database {
  readonly sqlite: Sqlite.Database;
  readonly orm: BetterSQLite3Database;
  private saidItWaits = false;

  /** The file must exist. `warn` hears when another writer keeps this one waiting. */
  constructor(
    readonly path: string,
    private readonly warn: (message: string) => void,
  ) {
    this.sqlite = new Sqlite(path, { fileMustExist: true, timeout: LONGEST_WAIT_MS });
    this.orm = drizzle(this.sqlite);
  }

  /** Brings the file up to date. Returns false, touching nothing, when it is blank and `create` is not set. */
  prepare(create: boolean): boolean {
    const steps: { tag: string }[] = JSON.parse(
      readFileSync(new URL("meta/_journal.json", MIGRATIONS), "utf8"),
    ).entries;
    const version = this.patiently(() => this.version(steps.length));
    if (version === 0 && !create) return false;
    this.sqlite.exec("PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32000");
    if (version === 0) this.sqlite.pragma("page_size = 16384");
    if (version < steps.length) this.migrate(steps.map(({ tag }) => tag));
    this.sqlite.pragma("foreign_keys = ON");
    return true;
  }

  /** Runs `work` as the only writer, and keeps all of it or none. Inside another write, it is part of that one. */
  write<Result>(work: () => Result): Result {
    if (this.sqlite.inTransaction) return work();
    const result = this.transaction(work);
    // The first run has nobody to share the file with, and through a write-ahead log it would be written twice.
    this.patiently(() => this.sqlite.pragma("journal_mode = WAL"));
    return result;
  }

  private transaction<Result>(work: () => Result): Result {
    this.patiently(() => this.sqlite.exec("BEGIN EXCLUSIVE"));
    try {
      const result = work();
      this.sqlite.exec("COMMIT");
      return result;
    } finally {
      if (this.sqlite.inTransaction) this.sqlite.exec("ROLLBACK");
    }
  }

  /** How many migrations the file has had. One query, so that another process cannot migrate between its parts. */
  private version(newest: number): number {
    const query =
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    const [owner, version, objects] = this.sqlite.prepare(query).raw().get() as [number, number, number];
    if (owner !== APPLICATION_ID && (owner !== 0 || version !== 0 || objects > 0)) {
      throw new StorageError(
        this.path,
        "this SQLite file is not an evalhist database",
        "Check --db and EVALHIST_DB; the file was not changed.",
      );
    }
    if (version > newest) {
      throw new StorageError(
        this.path,
        "a newer evalhist wrote this database",
        "Upgrade evalhist; the file was not changed.",
      );
    }
    return version;
  }

  // drizzle's own migrator looks for what is missing before it takes the write lock, so racing processes collide.
  private migrate(tags: readonly string[]): void {
    // A migration may rebuild a table, and dropping the old one must not cascade.
    this.sqlite.pragma("foreign_keys = OFF");
    this.transaction(() => {
      for (const tag of tags.slice(this.version(tags.length)))
        this.sqlite.exec(readFileSync(new URL(`${tag}.sql`, MIGRATIONS), "utf8"));
      this.sqlite.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${tags.length}`);
    });
  }

  /** Waits for a lock in short turns, so that a long wait can be announced. */
  private patiently<Result>(attempt: () => Result): Result {
    const start = Date.now();
    for (;;) {
      this.sqlite.pragma(`busy_timeout = ${QUIET_WAIT_MS}`);
      try {
        return attempt();
      } catch (error) {
        const waited = Date.now() - start;
        if (!isBusy(error) || waited > LONGEST_WAIT_MS) throw error;
        if (waited >= QUIET_WAIT_MS * 0.9 && !this.saidItWaits) {
          this.saidItWaits = true;
          this.warn(`${this.path}: waiting for another process to finish writing.`);
        }
        // Switching to WAL reports a busy file at once, without SQLite's own wait.
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
      } finally {
        this.sqlite.pragma(`busy_timeout = ${LONGEST_WAIT_MS}`);
      }
    }
  }
}
