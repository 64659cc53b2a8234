import type { MetricChange } from "../model/comparison.ts";
import type { Direction } from "../model/metric.ts";
import { Sum } from "../scoring/sum.ts";
import { coinCdf, normalQuantile, tCdf, tQuantile } from "./distributions.ts";

/** Differences this small are float error. */
export const EPSILON = 1e-9;
const POWER = 0.8;

/** One metric's scores in two runs, side by side. NaN in `before` marks a sample that is not paired. */
export interface PairedScores {
  before: Float64Array;
  after: Float64Array;
  direction: Direction;
}

/** What the tests need to know of a set of pairs. Gains are positive when better, whatever the direction. */
export interface Differences {
  paired: number;
  worse: number;
  better: number;
  baseline: number | null;
  candidate: number | null;
  meanGain: number;
  deviation: number;
  allBinary: boolean;
  allInUnitRange: boolean;
}

export type TestResult = Pick<MetricChange, "test" | "p_value" | "mde"> & { interval: [number, number] | null };

/** How much better a sample got: 0 when it did not change, and NaN when it is not paired. */
export function gainOf({ before, after, direction }: PairedScores, sample: number): number {
  const change = after[sample]! - before[sample]!;
  if (Math.abs(change) <= EPSILON) return 0;
  return direction === "higher" ? change : -change;
}

export function differencesOf(pairs: PairedScores, members?: readonly number[]): Differences {
  const [before, after, total] = [new Sum(), new Sum(), new Sum()];
  const changes: number[] = [];
  let allBinary = true;
  let allInUnitRange = true;
  const size = members?.length ?? pairs.after.length;
  for (let at = 0; at < size; at += 1) {
    const sample = members === undefined ? at : members[at]!;
    const gain = gainOf(pairs, sample);
    if (Number.isNaN(gain)) continue;
    const was = pairs.before[sample]!;
    const is = pairs.after[sample]!;
    before.add(was);
    after.add(is);
    allBinary &&= (was === 0 || was === 1) && (is === 0 || is === 1);
    allInUnitRange &&= was >= 0 && was <= 1 && is >= 0 && is <= 1;
    if (gain !== 0) changes.push(gain);
  }
  const paired = before.count;
  for (const gain of changes) total.add(gain);
  const meanGain = (total.total ?? 0) / paired;
  const squares = new Sum();
  squares.add((paired - changes.length) * meanGain ** 2);
  for (const gain of changes) squares.add((gain - meanGain) ** 2);
  const worse = changes.filter((gain) => gain < 0).length;
  return {
    paired,
    worse,
    better: changes.length - worse,
    baseline: before.mean,
    candidate: after.mean,
    meanGain,
    deviation: Math.sqrt(squares.total! / (paired - 1)),
    allBinary,
    allInUnitRange,
  };
}

/** Tests for a drop, at the one-sided `level`. There must be at least one pair. */
export function testDrop(differences: Differences, level: number): TestResult {
  return differences.allBinary ? mcNemar(differences, level) : pairedT(differences, level);
}

function mcNemar({ paired, worse, better }: Differences, level: number): TestResult {
  // The Bonett-Price interval keeps its coverage on small sets, where the plain normal one collapses.
  const centre = (better - worse) / (paired + 2);
  const margin = normalQuantile(0.975) * Math.sqrt(((worse + better + 2) / (paired + 2) - centre ** 2) / (paired + 2));
  const k = (normalQuantile(1 - level) + normalQuantile(POWER)) ** 2;
  return {
    test: "mcnemar_exact",
    p_value: worse === 0 ? 1 : coinCdf(better, worse + better),
    interval: [Math.max(-1, centre - margin), Math.min(1, centre + margin)],
    mde: Math.min(1, (k + Math.sqrt(k ** 2 + 8 * k * Math.min(worse, better))) / (2 * paired)),
  };
}

function pairedT({ paired, worse, better, meanGain, deviation }: Differences, level: number): TestResult {
  const test = "paired_t";
  if (paired === 1) return { test, p_value: 1, interval: null, mde: null };
  // A few changed samples must not look surer than as many coin tosses.
  const coinTosses = 0.5 ** (worse + better);
  if (deviation <= EPSILON) {
    return { test, p_value: meanGain < 0 ? coinTosses : 1, interval: [meanGain, meanGain], mde: null };
  }
  const error = deviation / Math.sqrt(paired);
  const quantile = (probability: number): number => tQuantile(paired - 1, probability);
  const margin = quantile(0.975) * error;
  return {
    test,
    p_value: Math.max(tCdf(paired - 1, meanGain / error), coinTosses),
    interval: [meanGain - margin, meanGain + margin],
    mde: (quantile(1 - level) + quantile(POWER)) * error,
  };
}
