import type { Diff } from "../model/comparison.ts";
import type { Result } from "./output.ts";

export function diffResult(diff: Diff, sampleLimit: number | undefined): Result {
  return {
    json: diff.comparison,
    table: async (screen) => (await import("../render/diff.ts")).renderDiff(diff, screen, sampleLimit),
  };
}
