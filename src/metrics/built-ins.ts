import type { Metric } from "../model/metric.ts";
import { contains } from "./contains.ts";
import { exactMatch } from "./exact-match.ts";
import { numericMatch } from "./numeric-match.ts";
import { regex } from "./regex.ts";
import { rougeL } from "./rouge-l.ts";

export const BUILT_INS: readonly Metric[] = [exactMatch, contains, regex, rougeL, numericMatch];

export function builtIn(type: string): Metric | undefined {
  return BUILT_INS.find(({ name }) => name === type);
}
