/** Sorts scores. Most are exactly 0 or 1, and those need only be counted. */
export class Ranking {
  private readonly values: Float64Array;
  private others = 0;
  private zeros = 0;
  private ones = 0;

  constructor(capacity: number) {
    this.values = new Float64Array(capacity);
  }

  add(score: number): void {
    if (score === 0) this.zeros += 1;
    else if (score === 1) this.ones += 1;
    else this.values[this.others++] = score;
  }

  sorted(): Float64Array {
    const { values, others, zeros, ones } = this;
    const rest = values.subarray(0, others).sort();
    const [belowZero, belowOne] = [countWhile(rest, (score) => score < 0), countWhile(rest, (score) => score < 1)];
    values.copyWithin(belowOne + zeros + ones, belowOne, others).copyWithin(belowZero + zeros, belowZero, belowOne);
    values.fill(0, belowZero, belowZero + zeros).fill(1, belowOne + zeros, belowOne + zeros + ones);
    return values.subarray(0, others + zeros + ones);
  }
}

/** How many of the sorted scores meet a condition that holds up to some point and never after it. */
export function countWhile(sorted: Float64Array, holds: (score: number) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(sorted[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function percentile(sorted: Float64Array, percent: number): number | null {
  if (sorted.length === 0) return null;
  const position = (percent / 100) * (sorted.length - 1);
  const below = sorted[Math.floor(position)]!;
  return below + (sorted[Math.ceil(position)]! - below) * (position % 1);
}
