const DECIMAL = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;

/** A finite number, or the one that a decimal string spells. Null for anything else. */
export function numberIn(value: unknown): number | null {
  const number = typeof value === "string" && DECIMAL.test(value) ? Number(value) : value;
  return Number.isFinite(number) ? (number as number) : null;
}

/** Compares two decimals by their digits too, since long numbers that differ can round to the same float. */
export function sameNumber(left: string, right: string): boolean {
  return Number(left) === Number(right) && significantDigits(left) === significantDigits(right);
}

function significantDigits(number: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(number.replace(/\.|e.*/gi, ""))?.[0] ?? "";
}

/** The share of the items that meet a test; 0 when there are none. */
export function shareOf<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length;
}
