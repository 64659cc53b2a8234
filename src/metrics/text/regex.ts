import { compilePattern } from "../pattern.ts";
import { literalOptions, textMetric, trimAscii } from "../text-metric.ts";

export const regex = textMetric({
  name: "regex",
  description: "1 if the expected JavaScript pattern, bare or as /body/flags, matches anywhere in the output, else 0.",
  rules: [
    "Patterns are JavaScript's, and the flag `g` has no effect.",
    "An empty pattern, one that does not compile, and PCRE syntax that JavaScript would misread, such as `\\A`, `[[:alpha:]]` or `(?i)`, are failures that name the cause.",
    "A match that takes a second is stopped, and is a failure; after three of those in a run, the limit is 25 ms.",
  ].join(" "),
  options: literalOptions,
  expectsPattern: true,
  readExpected: (pattern, { trim, ignore_case }): RegExp =>
    compilePattern(trim ? trimAscii(pattern) : pattern, ignore_case ? "i" : ""),
  // Unlike test, search does not let the flag g carry a position over from the last sample.
  compare: (pattern, answer, { trim }): number => Number((trim ? trimAscii(answer) : answer).search(pattern) !== -1),
});
