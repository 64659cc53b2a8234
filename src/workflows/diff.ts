import { compareRuns } from "../analysis/compare.ts";
import type { Answer, ChangedSample, Diff, SampleTexts } from "../model/comparison.ts";
import type { GateSettings } from "../model/gate.ts";
import type { Run, RunFilter } from "../model/run.ts";
import type { Sample } from "../model/sample.ts";
import { detailsOf } from "../scoring/details.ts";
import { RunLoader } from "../store/load-run.ts";
import { resolvePair } from "./run-names.ts";
import type { Workspace } from "./workspace.ts";

export interface DiffRequest extends RunFilter {
  /** Overrides the gate settings stored with the second run. */
  gate?: Partial<GateSettings>;
}

/** The second run against the first. */
export function diffRuns(
  workspace: Workspace,
  first: string,
  second: string,
  { gate, ...filter }: DiffRequest = {},
): Diff {
  const database = workspace.required();
  const loader = new RunLoader(database);
  const [baseline, candidate] = resolvePair(database, first, second, filter).map((summary) => loader.load(summary)) as [
    Run,
    Run,
  ];
  return diffOf(baseline, candidate, gate, first === "baseline");
}

/** `isStoredBaseline` says that nobody chose `baseline` by name, so the report must say if it is another model's. */
export function diffOf(
  baseline: Run | null,
  candidate: Run,
  gate: Partial<GateSettings> | undefined,
  isStoredBaseline: boolean,
): Diff {
  const comparison = compareRuns(baseline, candidate, gate);
  comparison.borrowed_baseline =
    isStoredBaseline && baseline !== null && baseline.summary.model !== candidate.summary.model;
  const [findBefore, findAfter] = [baseline, candidate].map((run) => answerFinder(run ?? candidate));
  return {
    comparison,
    textsOf(changed): SampleTexts {
      const [{ answer: before }, { answer: after, sample }] = [
        findBefore!(changed, "best"),
        findAfter!(changed, "worst"),
      ];
      return { input: sample.input, expected: sample.expected, before, after };
    },
  };
}

type AnswerFinder = (changed: ChangedSample, repeat: "best" | "worst") => { sample: Sample; answer: Answer };

/** Of several repeats, the best one before and the worst one after show what was lost. */
function answerFinder({ table, cases }: Run): AnswerFinder {
  return ({ id, metrics }, repeat) => {
    const index = table.ids.indexOf(id);
    const { sample, outputs } = cases.at(index);
    const { metric, scores } = table.columns.find((column) => column.metric.name === Object.keys(metrics)[0])!;
    const sign = (repeat === "best") === (metric.direction === "higher") ? -1 : 1;
    const { output } = outputs
      .map((output, offset) => ({ output, score: scores[table.firstRow[index]! + offset]! }))
      .filter(({ score }) => !Number.isNaN(score))
      .sort((a, b) => sign * (a.score - b.score))[0]!;
    const { answer } = detailsOf(metric, sample, output);
    return { sample, answer: { output: output.value, judged: answer as Answer["judged"] } };
  };
}
