import { literalOptions, normalise, textMetric } from "../text-metric.ts";

export const exactMatch = textMetric({
  name: "exact-match",
  description: "1 if the output is identical to the expected text, else 0.",
  rules: "Compares the two texts character by character. Nothing is trimmed or case-folded unless an option says so.",
  options: literalOptions,
  readExpected: normalise,
  compare: (expected, answer, options): number => Number(normalise(answer, options) === expected),
});
