import { mkdir, readdir, readFile, stat } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { codeOf } from "../model/errors.ts";
import { blaming } from "./file-faults.ts";
import { LARGEST_OBJECT, type ObjectSink, type ObjectSource, objectTooLarge } from "./objects.ts";
import { writeWhole } from "./whole-file.ts";

function ifMissing<Value>(value: Value): (error: unknown) => Value {
  return (error) => {
    if (codeOf(error) === "ENOENT") return value;
    throw error;
  };
}

async function readObject(root: string, key: string): Promise<Buffer> {
  if ((await stat(join(root, key))).size > LARGEST_OBJECT) throw objectTooLarge(key);
  return readFile(join(root, key));
}

export function folderRemote(root: string): ObjectSource & ObjectSink {
  return {
    list: (folder) =>
      blaming(root, async () => {
        const names = await readdir(join(root, folder), { recursive: true }).catch(ifMissing([]));
        return names.map((name) => `${folder}/${name.replaceAll(sep, "/")}`);
      }),
    get: (key) => blaming(root, () => readObject(root, key).catch(ifMissing(null))),
    put: (key, bytes) =>
      blaming(root, async () => {
        await mkdir(dirname(join(root, key)), { recursive: true });
        await writeWhole(join(root, key), (file) => file.writeFile(bytes));
      }),
  };
}
