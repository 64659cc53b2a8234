import * as z from "zod";
import { messageOf } from "../model/errors.ts";
import { asText, type Mapping } from "../model/json.ts";
import type { Attempt, Metric } from "../model/metric.ts";
import { compilePattern } from "./pattern.ts";

const extract = z
  .string()
  .superRefine((pattern, context) => {
    try {
      compilePattern(pattern);
    } catch (error) {
      context.addIssue({ code: "custom", input: pattern, message: `Mend it: ${messageOf(error)}` });
    }
  })
  .optional()
  .describe(
    "A pattern. Only its last match is scored: the first group that took part, or else the whole match. No match scores 0.",
  );

/** The options that every text metric has. */
export const textOptions = z.strictObject({ extract });

/** The options of a metric that compares character by character. */
export const literalOptions = textOptions.extend({
  ignore_case: z.boolean().default(false).describe("Compare without regard to letter case."),
  trim: z.boolean().default(false).describe("Strip ASCII whitespace from both ends first."),
});

type TextOptions = z.output<typeof textOptions>;
type LiteralOptions = z.output<typeof literalOptions>;

interface TextMetric<Options extends z.ZodObject, Expected> {
  name: string;
  description: string;
  options: Options;
  /** Turns the ground truth into what `compare` needs. Throws when it is unusable, whatever the output. */
  readExpected(expected: string, options: z.output<Options>): Expected;
  compare(expected: Expected, answer: string, options: z.output<Options>): number;
  /** The part of the answer that decided the score, when that is not all of it. */
  judgedPart?(answer: string): string | null;
  /** Whether the ground truth is itself a pattern. */
  expectsPattern?: boolean;
}

/** A metric that compares the output's text with one expected text. */
export function textMetric<Options extends z.ZodObject, Expected>(
  text: TextMetric<Options, Expected>,
): Metric<Options> {
  return {
    name: text.name,
    description: text.description,
    options: text.options,
    score(attempt, options): number | null {
      if (attempt.expected === null) return null;
      if (typeof attempt.expected !== "string") {
        throw new Error(`the expected output is a ${Array.isArray(attempt.expected) ? "list" : "mapping"}, not text`);
      }
      const expected = text.readExpected(attempt.expected, options);
      const answer = answerOf(attempt, options);
      return answer === null ? 0 : text.compare(expected, answer, options);
    },
    explain(attempt, options): Mapping {
      if ((options as TextOptions).extract === undefined && text.judgedPart === undefined) return {};
      const answer = answerOf(attempt, options);
      return { answer: answer === null || text.judgedPart === undefined ? answer : text.judgedPart(answer) };
    },
    runsPatterns: (options): boolean => text.expectsPattern === true || (options as TextOptions).extract !== undefined,
  };
}

function answerOf(
  { output }: Attempt,
  { extract: pattern, ignore_case }: TextOptions & Partial<LiteralOptions>,
): string | null {
  const text = asText(output);
  if (pattern === undefined) return text;
  let answer: string | null = null;
  for (const match of text.matchAll(compilePattern(pattern, ignore_case ? "gi" : "g"))) {
    // After a real match, a pattern such as (.*)$ also matches the empty string at the end.
    if (match[0] !== "" || answer === null) answer = match.slice(1).find((group) => group !== undefined) ?? match[0];
  }
  return answer;
}

const ASCII_WHITESPACE = " \t\n\v\f\r";

// String.trim also strips Unicode spaces, and a pattern anchored at the end is quadratic on long runs of them.
export function trimAscii(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && ASCII_WHITESPACE.includes(text[start]!)) start += 1;
  while (end > start && ASCII_WHITESPACE.includes(text[end - 1]!)) end -= 1;
  return text.slice(start, end);
}

export function normalise(text: string, options: LiteralOptions): string {
  const trimmed = options.trim ? trimAscii(text) : text;
  return options.ignore_case ? trimmed.toLowerCase() : trimmed;
}
