import { closeSync, openSync, readSync } from "node:fs";
import { InputError } from "../model/errors.ts";

const CHUNK_BYTES = 2 ** 16;
const LONGEST_LINE = 64 * 2 ** 20;

/**
 * The text of a file or a pipe, in pieces that end where a line does. The gate cannot wait for a stream.
 * Git on Windows, and editors, change line ends and add a byte order mark, so both are undone.
 */
export function* wholeLines(path: string): Generator<string> {
  const file = openSync(path, "r");
  const decoder = new TextDecoder();
  const textOf = (pieces: Buffer[]): string => decoder.decode(Buffer.concat(pieces)).replaceAll("\r\n", "\n");
  let unfinished: Buffer[] = [];
  let unfinishedBytes = 0;
  try {
    for (let chunk = nextChunk(file); chunk.length > 0; chunk = nextChunk(file)) {
      const end = chunk.lastIndexOf("\n") + 1;
      if (end > 0) {
        yield textOf([...unfinished, chunk.subarray(0, end)]);
        [unfinished, unfinishedBytes] = [[], 0];
      }
      unfinished.push(chunk.subarray(end));
      unfinishedBytes += chunk.length - end;
      if (unfinishedBytes > LONGEST_LINE)
        throw new InputError(path, "it has a line of more than 64 MB", "Check that this is the file you meant.");
    }
    if (unfinishedBytes > 0) yield textOf(unfinished);
  } finally {
    closeSync(file);
  }
}

function nextChunk(file: number): Buffer {
  const bytes = Buffer.allocUnsafe(CHUNK_BYTES);
  return bytes.subarray(0, readSync(file, bytes));
}
