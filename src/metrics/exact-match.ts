import { literalOptions, normalise, textMetric } from "./text-metric.ts";

export const exactMatch = textMetric({
  name: "exact-match",
  description: "1 if the output is identical to the expected text, else 0.",
  options: literalOptions,
  readExpected: normalise,
  compare: (expected, answer, options): number => Number(normalise(answer, options) === expected),
});
