import type { Diff, Matrix } from "../model/comparison.ts";
import { comparisonRows, matrixRows } from "../render/rows.ts";
import type { Result } from "./output.ts";

export function diffResult(diff: Diff, sampleLimit: number | undefined): Result {
  return {
    json: diff.comparison,
    table: async (screen) => (await import("../render/diff.ts")).renderDiff(diff, screen, sampleLimit),
    rows: (withText) => comparisonRows(diff, withText),
    markdown: async (withText) =>
      (await import("../render/diff-markdown.ts")).diffMarkdown(diff, withText, sampleLimit),
    checks: [diff],
  };
}

export function matrixResult(matrix: Matrix, diffs: readonly Diff[], sampleLimit: number | undefined): Result {
  return {
    json: matrix,
    table: async (screen) => (await import("../render/matrix.ts")).renderMatrix(matrix, screen, sampleLimit),
    rows: (withText) => matrixRows(diffs, withText),
    markdown: async () => (await import("../render/matrix.ts")).matrixMarkdown(matrix),
    checks: diffs,
  };
}
