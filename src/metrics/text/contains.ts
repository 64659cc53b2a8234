import { literalOptions, normalise, textMetric } from "../text-metric.ts";

export const contains = textMetric({
  name: "contains",
  description: "1 if the expected text occurs in the output, else 0.",
  rules: [
    "Looks for the expected text anywhere in the output, with letter case and spacing as they are.",
    "An empty expected text is a failure.",
  ].join(" "),
  options: literalOptions,
  readExpected(text, options): string {
    const expected = normalise(text, options);
    if (expected === "") throw new Error("the expected text is empty, so every output would contain it");
    return expected;
  },
  compare: (expected, answer, options): number => Number(normalise(answer, options).includes(expected)),
});
