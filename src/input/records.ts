/** One entry of a file, as parsed. */
export interface RawRecord {
  value: unknown;
  /** Its line, or its index in a document's list or map. */
  position: number;
  /** The JSON that `value` was parsed from in haste, so that a number's spelling can still be looked up. */
  json: string | null;
}

/** The entries of one file, whatever its format. */
export interface RecordSource {
  name: string;
  batches: AsyncIterable<RawRecord[]> | Iterable<RawRecord[]>;
  /** For a table, whose values are all text, the character between its cells. */
  delimiter: string | null;
  /** `file:line`, for a message. */
  place(position: number): string;
  /** The record's value with every number as it was typed. */
  exact(record: RawRecord): unknown;
}

/** A source whose positions are line numbers. */
export function lineSource(name: string, batches: AsyncIterable<RawRecord[]>): RecordSource {
  return { name, batches, delimiter: null, place: (line) => `${name}:${line}`, exact: ({ value }) => value };
}
