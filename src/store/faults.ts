import { codeOf, messageOf, StorageError } from "../model/errors.ts";

const REMEDIES: readonly [code: RegExp, remedy: string][] = [
  [/NOTADB/, "Check --db and EVALHIST_DB; the file was not changed."],
  [/CORRUPT/, 'Look with "evalhist doctor". Restore it from a copy, or move it away to start a new history.'],
  [/FULL|ENOSPC|EDQUOT|IOERR/, "Free some disk space and try again; no run was stored in part."],
  [/BUSY|LOCKED/, "Let the other process finish, then try again."],
  [/READONLY|CANTOPEN|PERM|^E[A-Z]+$/, "Check the path and its permissions, or choose another with --db."],
];

/** The error to throw for a fault of the disk or the database at `path`. Any other error is passed on as it is. */
export function storageFault(error: unknown, path: string): unknown {
  const code = codeOf(error) ?? "";
  const remedy = REMEDIES.find(([pattern]) => pattern.test(code))?.[1];
  return remedy === undefined ? error : new StorageError(path, messageOf(error), remedy);
}

export function removedMeanwhile(): StorageError {
  return new StorageError(null, "another process removed a run while it was being read", "Run the command again.");
}

export function isBusy(error: unknown): boolean {
  return codeOf(error)?.startsWith("SQLITE_BUSY") ?? false;
}
