import { constants } from "node:buffer";
import { InputError } from "../model/errors.ts";
import { hasRoomFor, heapRoom } from "../model/memory.ts";
import { sizeUpTo } from "./bytes.ts";

const MB = 1024 ** 2;
/** The longest string that Node can hold. */
const DOCUMENT_LIMIT = constants.MAX_STRING_LENGTH;
/** A longer piece is taken for a whole document, so the file that holds it must be within that limit. */
const RECORD_LIMIT = 64 * MB;
/** The memory that parsing takes, as a multiple of the text. */
const EXPANSION = { json: 2.5, yaml: 6 };
const WORKING_SHARE = 0.1;
const USE_LINES = "Save it as JSON Lines, which is read a record at a time";

export type Syntax = keyof typeof EXPANSION;

/** Watches a piece of a file that must be held whole: a line, a table's row, or a document. */
export class PieceLimit {
  private fileSize: number | undefined;
  private readonly workingSpace = WORKING_SHARE * heapRoom();

  /** `document` is the syntax of a piece that is known to be the whole file. */
  constructor(
    private readonly path: string,
    private readonly document?: Syntax,
  ) {}

  /** Call before the piece grows to `size`. */
  async check(size: number, place: string): Promise<void> {
    const fits = hasRoomFor(size * EXPANSION[this.document ?? "json"] + this.workingSpace);
    if (size > RECORD_LIMIT || (!fits && this.document !== undefined)) {
      this.fileSize ??= (await sizeUpTo(this.path, DOCUMENT_LIMIT)) ?? 0;
      if (Math.max(size, this.fileSize) > DOCUMENT_LIMIT) {
        const cause =
          "it is too large to parse in one piece: the limits are 512 MB for a document and 64 MB for a record";
        throw new InputError(place, cause, `${USE_LINES}, or shorten the record.`);
      }
    }
    if (fits) return;
    const allowed = Math.round(heapRoom() / MB);
    throw new InputError(
      place,
      `it needs more than the ${allowed} MB of memory that Node may use`,
      `${USE_LINES}, in the dataset's order; or allow more with NODE_OPTIONS=--max-old-space-size=${2 * allowed}.`,
    );
  }
}
