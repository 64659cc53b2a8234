import { markOf, type SeriesGlance, type Standing } from "../../model/browse.ts";
import { grouped, scopeKey } from "../../model/groups.ts";
import { own } from "../../model/json.ts";
import type { RunSummary } from "../../model/run.ts";
import { isUsageMetric } from "../../model/sample.ts";
import { listRuns } from "../list.ts";
import type { Browsing } from "./browsing.ts";

const RECENT_RUNS = 30;

/** Each suite and model, the one that ran last first. No samples are read. */
export function overview({ workspace, options }: Browsing): SeriesGlance[] {
  const series = grouped(listRuns(workspace, options.filter), scopeKey);
  return [...series.values()].map((runs) => {
    const [measure, read] = headlineOf(runs[0]!);
    const recent = runs.slice(0, RECENT_RUNS).map((run) => read(run) ?? null);
    return { latest: markOf(runs[0]!), runs: runs.length, measure, recent: recent.reverse() };
  });
}

function headlineOf(latest: RunSummary): [name: string | null, read: (run: RunSummary) => number | null | undefined] {
  const metrics = Object.keys(latest.metrics).filter((name) => !isUsageMetric(name));
  if (metrics.length > 1 && latest.overall !== null) return ["overall", (run) => run.overall];
  const [metric] = [...metrics, ...Object.keys(latest.metrics)];
  if (metric !== undefined) return [metric, (run) => own(run.metrics, metric)?.mean];
  const [figure] = Object.keys(latest.figures);
  return figure === undefined ? [null, () => null] : [figure, (run) => own(run.figures, figure)];
}

/** What the gate says of a run, against its stored baseline and its floors. */
export function standingOf(browsing: Browsing, name: string): Standing {
  const run = browsing.summary(name);
  return browsing.remember("standing", [run.id], () => {
    const baseline = browsing.baselineOf(run)?.id ?? null;
    const { verdict, borrowed_baseline, reasons, unchecked } = browsing.diff(baseline, run.id).comparison;
    return { baseline, verdict, borrowed_baseline, reasons: reasons.slice(0, 1), checked: unchecked === null };
  });
}
