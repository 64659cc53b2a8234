import type { Attempt } from "../model/metric.ts";

/** A structured value as it is, and text as the JSON that it holds. Undefined for text that is not JSON. */
export function jsonIn(value: unknown): unknown {
  if (typeof value !== "string") return value;
  // A failed parse is slow, and most prose shows at its first character that it is not JSON.
  if (!/^\s*(?:[-\d"[{]|true|false|null)/.test(value)) return undefined;
  try {
    return JSON.parse(value);
  } catch {
    return undefined;
  }
}

/** Makes `read` run once for an output, however many metrics ask. */
export function oncePerOutput<Parsed extends object>(read: (output: unknown) => Parsed): (attempt: Attempt) => Parsed {
  const known = new WeakMap<object, Parsed | Error>();
  return ({ source, output }): Parsed => {
    let parsed = known.get(source);
    if (parsed === undefined) {
      try {
        parsed = read(output);
      } catch (error) {
        parsed = error as Error;
      }
      known.set(source, parsed);
    }
    if (parsed instanceof Error) throw parsed;
    return parsed;
  };
}

export function isNonEmptyText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

/** A list as it is, and any other value as a list of one. */
export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value];
}
