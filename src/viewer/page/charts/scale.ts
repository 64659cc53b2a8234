export type Scale = (value: number) => number;

/** With an empty domain, everything lands in the middle. */
export function linear([low, high]: readonly [number, number], [from, to]: readonly [number, number]): Scale {
  return (value) => (high === low ? (from + to) / 2 : from + ((value - low) / (high - low)) * (to - from));
}

export function extentOf(values: readonly (number | null)[]): [number, number] {
  const present = values.filter((value) => value !== null);
  return [present.reduce((a, b) => Math.min(a, b), Infinity), present.reduce((a, b) => Math.max(a, b), -Infinity)];
}

/** About five round numbers that enclose the extent. */
export function ticksOver([low, high]: readonly [number, number]): number[] {
  const isFlat = high - low <= Math.abs(high) * 1e-9;
  if (isFlat) return ticksOver([Math.min(0, low), Math.max(0, high) || (low < 0 ? 0 : 1)]);
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => (high - low) / size <= 6)!;
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, at) => Number(((first + at) * step).toPrecision(12)));
}

export function pathThrough(points: readonly (readonly [number, number])[]): string {
  return points.map(([x, y], at) => `${at === 0 ? "M" : "L"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
}

/** The unbroken stretches of a line. */
export function stretchesOf<Item>(items: readonly Item[], breaksBefore: (item: Item, last: Item) => boolean): Item[][] {
  const stretches: Item[][] = [];
  items.forEach((item, at) => {
    if (at === 0 || breaksBefore(item, items[at - 1]!)) stretches.push([]);
    stretches.at(-1)!.push(item);
  });
  return stretches;
}
