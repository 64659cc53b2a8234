/** A fault that the user can mend. Any other error that reaches the entry point is our own bug. */
export abstract class EvalhistError extends Error {
  constructor(place: string | null, cause: string, remedy: string) {
    super(`${place === null ? "" : `${place}: `}${cause}. ${remedy}`);
    this.name = new.target.name;
  }
}

/** Bad usage or input, or nothing to check. */
export class InputError extends EvalhistError {}

/** The database, or a file that evalhist writes, cannot be used. */
export class StorageError extends EvalhistError {}

/** A bad value, found by code that does not know where the value came from. `atPlace` adds that. */
export class ValueError extends InputError {
  constructor(
    readonly problem: string,
    readonly remedy: string,
    readonly path: Path = [],
  ) {
    super(null, problem, remedy);
  }
}

/** The keys and list indexes that lead to a value inside a document. */
export type Path = readonly (string | number)[];

/** The error to throw in place of `error`, once its place is known. */
export function atPlace(error: unknown, place: (path: Path) => string): unknown {
  return error instanceof ValueError ? new InputError(place(error.path), error.problem, error.remedy) : error;
}

export function locating<Result>(place: (path: Path) => string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw atPlace(error, place);
  }
}

export function messageOf(error: unknown): string {
  if (error instanceof Error) return error.message || error.name;
  return typeof error === "object" && error !== null
    ? Object.entries(error)
        .map(([key, value]) => `${key}: ${value}`)
        .join(", ")
    : String(error);
}

/** The `code` of a system or SQLite error, such as ENOENT or SQLITE_BUSY. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}
