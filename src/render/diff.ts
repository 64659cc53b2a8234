import type { Comparison, Diff, MetricChange, Verdict } from "../model/comparison.ts";
import { own } from "../model/json.ts";
import { formatChange, formatCount, formatPair, formatScore, listed, quoted } from "../model/words.ts";
import { otherSamples, worstSamples } from "./changed-samples.ts";
import { metricTitle } from "./report.ts";
import { describeRun } from "./runs.ts";
import { type Column, rest, table } from "./table.ts";
import { inert, paragraphs, type Screen } from "./terminal.ts";
import { wrapped } from "./wrap.ts";

const MOST_REASONS = 5;
const MOST_COHORT_ROWS = 6;
/** A cohort that chance could explain is still shown when it moved by this share of its mean. */
const VISIBLE_SHARE = 0.05;

interface Row extends MetricChange {
  name: string;
  cohort?: string;
}

/** In the order that a reader needs: the verdict and why, the metrics, the cohorts, the worst samples. */
export function renderDiff(diff: Diff, screen: Screen, sampleLimit = 5): string {
  const { comparison } = diff;
  return paragraphs(
    verdictLines(comparison, screen),
    runLines(comparison, screen),
    metricTable(comparison, screen),
    [...cohortTable(comparison, screen), ...smallCohortLine(comparison, screen)],
    ...worstSamples(diff, sampleLimit, screen),
    otherSamples(comparison.samples, screen),
  );
}

function painted(verdict: Verdict, text: string, { paint }: Screen): string {
  return { ok: paint.green, inconclusive: paint.yellow, regressed: paint.red }[verdict](text);
}

function verdictLines(
  { verdict, reasons, borrowed_baseline, baseline, gate, metrics }: Comparison,
  screen: Screen,
): string[] {
  const strict = verdict === "inconclusive" && gate.strict ? ", which fails under strict" : "";
  const borrowed = borrowed_baseline
    ? ` against the suite's only baseline (${inert(baseline!.model ?? "no model")})`
    : "";
  const word = screen.paint.bold(painted(verdict, verdict.toUpperCase(), screen));
  const tripped = Object.values(metrics).some(({ gated, rule }) => gated && rule === "tripwire");
  const advice = "If these samples flip by chance, score several repeats or use --no-tripwire.";
  return [
    ...wrapped(screen, "", `${word}${strict}${borrowed}: ${inert(reasons[0] ?? "")}`),
    ...reasons.slice(1, MOST_REASONS).flatMap((reason) => wrapped(screen, "  - ", inert(reason))),
    ...rest(screen, reasons.length, MOST_REASONS).map((line) => `  ${line}`),
    ...(tripped ? wrapped(screen, "", screen.paint.dim(advice)) : []),
  ];
}

function runLines({ baseline, candidate, changed_settings, figures, floors }: Comparison, screen: Screen): string[] {
  const line = (label: string, texts: readonly string[]): string[] =>
    texts.length === 0 ? [] : wrapped(screen, screen.paint.dim(label.padEnd(11)), inert(listed(texts, 8)), 11);
  const value = (setting: unknown): string => (setting === null ? "unset" : quoted(setting));
  return [
    ...line("baseline", [baseline === null ? "none, so only floors were checked" : describeRun(baseline)]),
    ...line("candidate", [describeRun(candidate)]),
    ...line(
      "changed",
      changed_settings.map((change) => `${change.setting} ${value(change.baseline)} → ${value(change.candidate)}`),
    ),
    ...line(
      "figures",
      Object.entries(figures).map(
        ([name, change]) => `${name} ${formatScore(change.baseline)} → ${formatScore(change.candidate)}`,
      ),
    ),
    ...line(
      "floors",
      floors.map(
        ({ metric, value: mean, min, met }) =>
          `${metric} ${formatPair(mean, min)[0]} ${met ? "meets" : "misses"} ${min}`,
      ),
    ),
  ];
}

function changeColumns(screen: Screen): Column<Row>[] {
  const count = (row: Row, value: number): string => (row.paired === 0 ? "-" : formatCount(value));
  const verdict = ({ gated, verdict }: Row): string =>
    verdict === null ? "no pairs" : gated ? painted(verdict, verdict, screen) : "not gated";
  return [
    { title: "metric", cell: (row) => metricTitle(row.name, row.direction), flexible: true },
    { title: "before", cell: (row) => formatScore(row.baseline), right: true, spare: 3 },
    { title: "after", cell: (row) => formatScore(row.candidate), right: true, spare: 2 },
    { title: "change", cell: (row) => formatChange(row.delta), right: true },
    {
      title: "95% interval",
      cell: (row) => (row.ci_low === null ? "-" : `${formatChange(row.ci_low)} … ${formatChange(row.ci_high)}`),
      right: true,
      spare: 0,
    },
    { title: "worse", cell: (row) => count(row, row.worse), right: true, spare: 1 },
    { title: "better", cell: (row) => count(row, row.better), right: true, spare: 1.5 },
    { title: "pairs", cell: (row) => formatCount(row.paired), right: true, spare: 5 },
    { title: "mde", cell: (row) => formatScore(row.mde), right: true, spare: 4 },
    { title: "verdict", cell: verdict },
  ];
}

function metricTable({ metrics, baseline, candidate }: Comparison, screen: Screen): string[] {
  if (baseline === null) return [];
  // With no pairs, each run's own mean is all that there is to show.
  const rows = Object.entries(metrics).map(
    ([name, change]): Row => ({
      name,
      ...change,
      baseline: change.baseline ?? own(baseline.metrics, name)?.mean ?? null,
      candidate: change.candidate ?? own(candidate.metrics, name)?.mean ?? null,
    }),
  );
  const hasMde = rows.some(({ verdict, mde }) => verdict === "inconclusive" && mde !== null);
  const lines = table(screen, rows, changeColumns(screen));
  const note = "mde: the smallest drop that these samples would reliably reveal.";
  return hasMde && lines[0]!.includes("mde") ? [...lines, ...wrapped(screen, "", screen.paint.dim(note))] : lines;
}

function cohortTable({ cohorts }: Comparison, screen: Screen): string[] {
  const loss = ({ delta, direction }: Row): number => (direction === "higher" ? -delta! : delta!);
  const standsOut = ({ ci_low, ci_high }: Row): boolean => ci_low! > 0 || ci_high! < 0;
  const moved = cohorts
    .flatMap(({ name: cohort, metrics }) =>
      Object.entries(metrics).map(([name, change]): Row => ({ cohort, name, ...change })),
    )
    .filter(
      (row) =>
        row.verdict === "regressed" || standsOut(row) || Math.abs(row.delta!) > VISIBLE_SHARE * Math.abs(row.baseline!),
    )
    .sort(
      (a, b) =>
        Number(b.verdict === "regressed") - Number(a.verdict === "regressed") ||
        Number(standsOut(b)) - Number(standsOut(a)) ||
        loss(b) - loss(a),
    );
  if (moved.length === 0) return [];
  const columns = changeColumns(screen).filter(({ title }) => title !== "mde");
  const lines = table(screen, moved.slice(0, MOST_COHORT_ROWS), [
    { title: "cohort", cell: (row) => inert(row.cohort!), flexible: true },
    ...columns,
  ]);
  return [...lines, ...rest(screen, moved.length, MOST_COHORT_ROWS)];
}

/** Tags with too few samples for a test still say where the losses are. */
function smallCohortLine({ cohorts, samples }: Comparison, screen: Screen): string[] {
  const tested = new Set(cohorts.map(({ name }) => name));
  const losses = new Map<string, number>();
  for (const tag of samples.regressed.flatMap(({ tags }) => tags)) {
    if (!tested.has(tag)) losses.set(tag, (losses.get(tag) ?? 0) + 1);
  }
  const texts = [...losses].sort(([, a], [, b]) => b - a).map(([tag, count]) => `${tag} (${count} worse)`);
  return texts.length === 0 ? [] : wrapped(screen, "", `Cohorts too small to test: ${inert(listed(texts))}`);
}
