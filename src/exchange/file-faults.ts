import { codeOf, messageOf, StorageError } from "../model/errors.ts";

/** Blames a system error on `path`, which would otherwise be taken for a fault of the database. */
export async function blaming<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const code = codeOf(error) ?? "";
    if (!/^E[A-Z]+$/.test(code)) throw error;
    const remedy = /ENOSPC|EDQUOT|EFBIG/.test(code)
      ? "Free some disk space there"
      : "Check the path and its permissions";
    throw new StorageError(path, messageOf(error), `${remedy}, then run the command again.`);
  }
}
