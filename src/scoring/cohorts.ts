import type { SampleIndex } from "../model/run.ts";

export interface CohortMembers {
  /** The tag; null for the samples that have none. */
  name: string | null;
  members: number[];
}

/** One cohort for each tag, in code point order, and last the untagged samples if there are any. */
export function cohortsOf({ tags }: SampleIndex): CohortMembers[] {
  const byTag = new Map<string, number[]>();
  const untagged: number[] = [];
  for (let sample = 0; sample < tags.length; sample += 1) {
    if (tags[sample]!.length === 0) untagged.push(sample);
    for (const tag of tags[sample]!) {
      const members = byTag.get(tag);
      if (members === undefined) byTag.set(tag, [sample]);
      else members.push(sample);
    }
  }
  // UTF-8 bytes sort by code point; JavaScript's strings sort by UTF-16 unit.
  const cohorts: CohortMembers[] = [...byTag]
    .map(([name, members]) => ({ name, members, bytes: Buffer.from(name) }))
    .sort((a, b) => Buffer.compare(a.bytes, b.bytes));
  return untagged.length === 0 ? cohorts : [...cohorts, { name: null, members: untagged }];
}
