import { fileChunks } from "../input/bytes.ts";
import { DOCUMENT_LIMIT } from "../input/limits.ts";
import { LineCutter } from "../input/line-cutter.ts";
import { InputError } from "../model/errors.ts";

/** The first line only names the format. */
const LONGEST_FIRST_LINE = 2 ** 20;

/**
 * The text of a baseline file, in pieces that end where a line does. The gate cannot wait for a stream.
 * Git on Windows, and editors, change line ends and add a byte order mark, so both are undone.
 */
export function* wholeLines(path: string): Generator<string> {
  const decoder = new TextDecoder();
  const textOf = (bytes: Buffer): string => decoder.decode(bytes).replaceAll("\r\n", "\n");
  const cutter = new LineCutter();
  let longest = LONGEST_FIRST_LINE;
  for (const chunk of fileChunks(path)) {
    if (cutter.heldBytes + chunk.length > longest)
      throw new InputError(
        path,
        "it has a longer line than a baseline file can",
        "Check that this is the file you meant.",
      );
    const lines = cutter.add(chunk);
    if (lines === null) continue;
    longest = DOCUMENT_LIMIT;
    yield textOf(lines);
  }
  const rest = cutter.rest();
  if (rest !== null) yield textOf(rest);
}
