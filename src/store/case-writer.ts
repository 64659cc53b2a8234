import { crc32 } from "node:zlib";
import type { Run } from "../model/run.ts";
import type { Case } from "../model/sample.ts";
import { BulkInsert, SharedRows, type SqlValue } from "./bulk.ts";
import type { Database } from "./database.ts";
import type { CaseKeys, KeyMemory } from "./key-memory.ts";
import * as schema from "./schema.ts";
import { storesAsJson, toStored } from "./stored-value.ts";

const INDEX_ENTRY_BYTES = 14;
const LARGEST_CACHE = 128 * 1024 ** 2;

/** Writes a run's samples, outputs and results, reusing the samples and outputs that are already stored. */
export class CaseWriter {
  private readonly samples: SharedRows<typeof schema.samples>;
  private readonly outputs: SharedRows<typeof schema.outputs>;
  private readonly results: BulkInsert<typeof schema.results>;
  private readonly tagTexts = new Map<readonly string[], { json: string; checksum: number }>();
  private samplesWritten = 0;
  private position = 0;

  constructor(
    private readonly database: Database,
    runKey: number,
    private readonly run: Run,
    private readonly memory?: KeyMemory,
  ) {
    const { sqlite } = database;
    this.samples = new SharedRows(
      sqlite,
      schema.samples,
      ["id", "checksum", "fingerprint", "tags", "metadata", "extra"],
      ["input_is_json", "input", "expected_is_json", "expected"],
    );
    // Ids in no order, such as UUIDs, touch every page of their index.
    const { ids } = run.table;
    const indexBytes = (this.samples.lastKey + ids.length) * 1.5 * ((ids.at(-1)?.length ?? 0) + INDEX_ENTRY_BYTES);
    database.cacheFor(Math.min(indexBytes, LARGEST_CACHE));
    this.outputs = new SharedRows(sqlite, schema.outputs, [
      "sample",
      "checksum",
      "output_is_json",
      "output",
      "trajectory",
    ]);
    this.results = new BulkInsert(
      sqlite,
      schema.results,
      ["position", "sample", "output", "repeat", "error"],
      ["run", runKey],
    );
  }

  write(cases: readonly Case[]): void {
    const lookUp = (indexes: number[]): CaseKeys => {
      const wanted = indexes.map((index) => cases[index]!);
      const samples = this.sampleKeys(wanted, indexes);
      return { samples, outputs: this.outputKeys(wanted, samples) };
    };
    const { samples: sampleKeys, outputs: outputKeys } =
      this.memory?.keysFor(this.database, cases, lookUp) ?? lookUp([...cases.keys()]);
    this.samplesWritten += cases.length;
    const values: SqlValue[] = [];
    let row = 0;
    cases.forEach(({ outputs }, index) => {
      for (const { repeat, error } of outputs) {
        values.push(this.position++, sampleKeys[index]!, outputKeys[row++] ?? null, repeat, error);
      }
    });
    this.results.insert(values);
  }

  private sampleKeys(cases: readonly Case[], indexes: readonly number[]): number[] {
    const identities: SqlValue[] = [];
    for (const [at, { sample }] of cases.entries()) {
      const tags = this.tagText(this.run.table.tags[this.samplesWritten + indexes[at]!]!);
      const metadata = toStored(sample.metadata);
      const extra = toStored(sample.extra);
      const checksum =
        metadata === null && extra === null ? tags.checksum : crc32(`${metadata}${extra}`, tags.checksum);
      // A sample that came without its text keeps its fingerprint, and must not stand in for the one with text.
      const isBare = Number(sample.input === null && sample.expected === null);
      identities.push(
        sample.id,
        checksum ^ sample.fingerprint ^ isBare,
        sample.fingerprint,
        tags.json,
        metadata,
        extra,
      );
    }
    return this.samples.keysFor(identities, (index, values) => {
      const { input, expected } = cases[index]!.sample;
      const inputIsJson = storesAsJson(input);
      const expectedIsJson = storesAsJson(expected);
      values.push(inputIsJson, toStored(input, inputIsJson), expectedIsJson, toStored(expected, expectedIsJson));
    });
  }

  private tagText(tags: readonly string[]): { json: string; checksum: number } {
    if (!this.tagTexts.has(tags))
      this.tagTexts.set(tags, { json: JSON.stringify(tags), checksum: crc32(JSON.stringify(tags)) });
    return this.tagTexts.get(tags)!;
  }

  /** A key for each row; undefined where there is no output. */
  private outputKeys(cases: readonly Case[], sampleKeys: readonly number[]): (number | undefined)[] {
    const identities: SqlValue[] = [];
    let distinct = 0;
    const identityOfRow: number[] = [];
    cases.forEach(({ outputs }, index) => {
      const earlierRepeats = outputs.length > 1 ? new Map<string, number>() : null;
      for (const output of outputs) {
        const isJson = storesAsJson(output.value);
        const text = toStored(output.value, isJson);
        const trajectory = toStored(output.trajectory);
        const content = earlierRepeats && JSON.stringify([isJson, text, trajectory]);
        let at = text === null && trajectory === null ? -1 : earlierRepeats?.get(content!);
        if (at === undefined) {
          at = distinct++;
          identities.push(sampleKeys[index]!, crc32((text ?? "") + (trajectory ?? "")) | 0, isJson, text, trajectory);
          earlierRepeats?.set(content!, at);
        }
        identityOfRow.push(at);
      }
    });
    const keys = this.outputs.keysFor(identities);
    return identityOfRow.map((at) => (at === -1 ? undefined : keys[at]));
  }
}
