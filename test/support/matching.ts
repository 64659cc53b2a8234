import { expect } from "vitest";

/** For toMatchObject: the same value, with each number allowed to be off by less than 10^-digits. */
export function nearly(value, digits = 6) {
  if (typeof value === "number") return expect.closeTo(value, digits);
  if (Array.isArray(value)) return value.map((member) => nearly(member, digits));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, nearly(member, digits)]));
}

/** Each sample's outcome under one metric: its score, "error" or "skipped". */
export function outcomes(report, metric) {
  return report.samples.map(({ scores, errors }) => scores[metric]?.score ?? (metric in errors ? "error" : "skipped"));
}
