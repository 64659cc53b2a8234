import { worstVerdict } from "../../analysis/compare.ts";
import { disagreements } from "../../analysis/disagreements.ts";
import type { Diff, Matrix } from "../../model/comparison.ts";
import { isUsageMetric } from "../../model/sample.ts";
import { RunOpener } from "../run-opener.ts";
import type { Workspace } from "../workspace.ts";
import { type DiffRequest, diffOf, warnOfStrayIgnores, withFlakyMarks } from "./diff.ts";

/** Several runs side by side, each held against the first. */
export function diffMatrix(
  workspace: Workspace,
  [first, second, ...more]: readonly [string, string, ...string[]],
  { gate, ...filter }: DiffRequest = {},
): { matrix: Matrix; diffs: Diff[] } {
  const opener = new RunOpener(workspace);
  const [baseline, next] = opener.pair(first, second, filter);
  const candidates = [next, ...more.map((name) => opener.beside(name, next.summary, filter))];
  warnOfStrayIgnores(workspace, next, gate);
  const diffs = candidates.map((run) => withFlakyMarks(workspace, diffOf(baseline, run, gate, false)));
  const comparisons = diffs.map(({ comparison }) => comparison);
  const matrix = {
    baseline: baseline.summary,
    verdict: worstVerdict(comparisons),
    passed: comparisons.every(({ passed }) => passed),
    comparisons,
    disagreements: disagreements(
      baseline.table,
      candidates.map(({ table }) => table),
      (name) => !isUsageMetric(name) || comparisons.some(({ metrics }) => metrics[name]!.gated),
    ),
  };
  return { matrix, diffs };
}
