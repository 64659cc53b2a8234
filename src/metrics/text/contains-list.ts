import * as z from "zod";
import type { Mapping } from "../../model/json.ts";
import type { Metric } from "../../model/metric.ts";
import { answerMetric, type LiteralOptions, literalOptions, normalise } from "../text-metric.ts";
import { expectedList, LIST_RULES } from "./expected-list.ts";

const options = literalOptions.extend({
  values: z
    .array(z.string().min(1))
    .min(1)
    .optional()
    .describe("Texts to look for in every output, in place of the ground truth."),
});

function occurring(texts: readonly string[], answer: string, given: LiteralOptions): string[] {
  const searched = normalise(answer, given);
  return texts.filter((text) => searched.includes(text));
}

function listMetric(name: string, description: string, holds: (found: number, sought: number) => boolean): Metric {
  return answerMetric({
    name,
    group: "text",
    description,
    rules: `Looks for each text as a substring, not as a whole word. ${LIST_RULES} An empty text is a failure too.`,
    options,
    readTruth({ expected }, given): string[] | null {
      const texts = (given.values ?? expectedList(expected))?.map((text) => normalise(text, given)) ?? null;
      if (texts?.includes("")) throw new Error("a text to look for is empty, so every output would contain it");
      return texts;
    },
    compare: (texts, answer, given): number => Number(holds(occurring(texts, answer, given).length, texts.length)),
    details(texts, answer, given): Mapping {
      const found = new Set(occurring(texts, answer, given));
      return { found: [...found], absent: texts.filter((text) => !found.has(text)) };
    },
  });
}

export const containsAll = listMetric(
  "contains-all",
  "1 if every listed text occurs in the output, else 0.",
  (found, sought) => found === sought,
);

export const containsAny = listMetric(
  "contains-any",
  "1 if at least one listed text occurs in the output, else 0.",
  (found) => found > 0,
);

export const notContains = listMetric(
  "not-contains",
  "1 if no listed text occurs in the output, else 0.",
  (found) => found === 0,
);
