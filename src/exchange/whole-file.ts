import { randomUUID } from "node:crypto";
import { type FileHandle, open, rename, rm } from "node:fs/promises";

/** Writes a file under a name of its own and then renames it, so that nobody sees half of it. */
export async function writeWhole<Result>(path: string, fill: (file: FileHandle) => Promise<Result>): Promise<Result> {
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  const file = await open(partial, "wx");
  try {
    const result = await fill(file);
    await file.datasync();
    await file.close();
    await rename(partial, path);
    return result;
  } catch (error) {
    await file.close();
    await rm(partial, { force: true });
    throw error;
  }
}
