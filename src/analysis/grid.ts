import type { CellState, GridRow } from "../model/history.ts";
import { type Flips, isFlaky, statesOf } from "./flips.ts";

const INTEREST = ["broken", "unscored", "flaky", "changed", "failing", "steady"] as const;

/** Every sample's place in the list of ids, the most interesting first; among equals, the one that changed last. */
export function byInterest(flips: Flips): number[] {
  const ranks = Float64Array.from(flips.ids, (_, sample) => {
    const states = statesOf(flips, sample);
    const edits = editsOf(flips, sample);
    const lastChange = states.findLastIndex(
      (state, run) => edits[run] || (state !== states.at(-1) && state !== "absent"),
    );
    const kind = kindOf(states, isFlaky(flips, sample), lastChange >= 0);
    return INTEREST.indexOf(kind) * (states.length + 1) - lastChange;
  });
  return [...ranks.keys()].sort((a, b) => ranks[a]! - ranks[b]!);
}

function kindOf(states: readonly CellState[], flaky: boolean, changed: boolean): (typeof INTEREST)[number] {
  const now = states.at(-1);
  if (flaky) return "flaky";
  if (now === "fail" && states.includes("pass")) return "broken";
  if (changed) return now === "unscored" ? "unscored" : "changed";
  return now === "pass" ? "steady" : "failing";
}

export function gridRow(flips: Flips, sample: number): GridRow {
  const edits = editsOf(flips, sample);
  const cells = statesOf(flips, sample).map((state, run) => ({ state, edited: edits[run]! }));
  return { id: flips.ids[sample]!, flaky: isFlaky(flips, sample), cells };
}

/** For each run, whether the sample differs from the last run that held it. */
export function editsOf({ fingerprints }: Pick<Flips, "fingerprints">, sample: number): boolean[] {
  let last: number | undefined;
  return fingerprints.map((own) => {
    if (Number.isNaN(own[sample])) return false;
    const edited = last !== undefined && last !== own[sample];
    last = own[sample];
    return edited;
  });
}
