import type { Direction } from "../model/metric.ts";

export type Extreme = "best" | "worst";

/** One of a sample's repeats, of which at least one has a score. The best before and the worst after show what was lost. */
export function extremeRepeat<Repeat extends { score: number | null }>(
  repeats: readonly Repeat[],
  extreme: Extreme,
  direction: Direction,
): Repeat {
  const sign = (extreme === "best") === (direction === "higher") ? -1 : 1;
  return repeats.filter(({ score }) => Number.isFinite(score)).sort((a, b) => sign * (a.score! - b.score!))[0]!;
}
