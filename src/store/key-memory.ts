import type { Case, Sample } from "../model/sample.ts";
import type { Database } from "./database.ts";

/** The stored rows of some cases: a key for each sample, and one for each row that has an output. */
export interface CaseKeys {
  samples: number[];
  outputs: (number | undefined)[];
}

/**
 * Remembers where each sample of a dataset and its last answer are stored. Most answers are the same from night to
 * night, and finding them in the database again would be a third of the work of importing a night.
 */
export class KeyMemory {
  private readonly known = new Map<string, { sample: Sample; text: string; sampleKey: number; outputKey?: number }>();
  private version: unknown;

  /** Call inside the write. `lookUp` finds or stores the cases at the indexes that it is given. */
  keysFor({ sqlite }: Database, cases: readonly Case[], lookUp: (indexes: number[]) => CaseKeys): CaseKeys {
    // Another process has written, and may have removed rows.
    const version = sqlite.pragma("data_version", { simple: true });
    if (version !== this.version) this.known.clear();
    this.version = version;
    const remembered = cases.map((one) => {
      const last = this.known.get(one.sample.id);
      return last?.sample === one.sample && last.text === plainAnswer(one) ? last : undefined;
    });
    const found = lookUp([...cases.keys()].filter((index) => remembered[index] === undefined));
    const keys: CaseKeys = { samples: [], outputs: [] };
    let [nextSample, nextOutput] = [0, 0];
    cases.forEach((one, index) => {
      const last = remembered[index];
      const sampleKey = last?.sampleKey ?? found.samples[nextSample++]!;
      keys.samples.push(sampleKey);
      for (const _ of one.outputs) keys.outputs.push(last ? last.outputKey : found.outputs[nextOutput++]);
      const text = last ? undefined : plainAnswer(one);
      if (text !== undefined)
        this.known.set(one.sample.id, { sample: one.sample, text, sampleKey, outputKey: keys.outputs.at(-1) });
    });
    return keys;
  }
}

function plainAnswer({ outputs }: Case): string | undefined {
  const { value, trajectory } = outputs[0]!;
  return outputs.length === 1 && trajectory === null && typeof value === "string" ? value : undefined;
}
