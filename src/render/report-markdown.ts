import type { Cohort, Failure, Report } from "../model/report.ts";
import { isUsageMetric } from "../model/sample.ts";
import { counted, formatCount, formatScore } from "../model/words.ts";
import { COMMENT_ROOM, fitting, folded, literal, markdownTable, prose, rowsTable } from "./markdown.ts";
import { sampleRows } from "./rows.ts";
import { describeRun } from "./runs.ts";
import { paragraphs } from "./terminal.ts";

export interface MarkdownView {
  withText: boolean;
  withSamples?: boolean;
  /** How many bytes it may take. */
  room?: number;
}

export function reportMarkdown(report: Report, { withText, withSamples, room = COMMENT_ROOM }: MarkdownView): string {
  const { run, total_samples, total_failures, overall, failures } = report;
  const share = room / 10;
  const facts = [
    counted(total_samples, "sample"),
    overall !== null && `overall ${formatScore(overall)}`,
    total_failures > 0 && `**${counted(total_failures, "failure")}**`,
    !run.finished && "unfinished",
  ];
  const figures = Object.entries(run.figures);
  const failureLine = ({ sample_id, metric, error }: Failure): string =>
    `- ${literal(sample_id)} (${literal(metric)})${withText ? `: ${literal(error)}` : ""}`;
  return paragraphs(
    [`### Run ${prose(describeRun(run, ", "))}`],
    [facts.filter(Boolean).join(", ")],
    metricTable(report, 2.5 * share),
    fitting(figures, share / 2, ([name, value]) => `- ${literal(name)}: ${formatScore(value)}`),
    folded("Cohorts", cohortTable(report, 2 * share)),
    folded(`Could not be scored (${formatCount(failures.length)})`, fitting(failures, share, failureLine)),
    withSamples ? rowsTable(sampleRows(report, withText), 4 * share) : [],
  );
}

function metricTable({ metric_definitions, metrics }: Report, room: number): string[] {
  const rows = metric_definitions.map((metric) => ({ ...metric, ...metrics[metric.name]! }));
  type Line = (typeof rows)[number];
  return markdownTable(
    rows,
    [
      { title: "metric", cell: (row) => literal(row.name) + (row.direction === "lower" ? " ↓" : "") },
      ...(["mean", "p50", "p95", "pass_rate"] as const).map((key) => ({
        title: key.replace("_", " "),
        cell: (row: Line) => formatScore(row[key]),
        right: true,
      })),
      ...(["scored", "skipped", "failures"] as const).map((key) => ({
        title: key,
        cell: (row: Line) => formatCount(row[key]),
        right: true,
      })),
    ],
    room,
  );
}

function cohortTable({ cohorts, metric_definitions }: Report, room: number): string[] {
  if (cohorts.every(({ is_untagged }) => is_untagged)) return [];
  const means = metric_definitions
    .filter(({ name }) => !isUsageMetric(name))
    .map(({ name }) => ({ title: literal(name), cell: (cohort: Cohort) => cohortMean(cohort, name), right: true }));
  return markdownTable(
    cohorts,
    [
      { title: "cohort", cell: ({ label }) => literal(label) },
      { title: "samples", cell: ({ sample_count }) => formatCount(sample_count), right: true },
      ...means,
    ],
    room,
  );
}

function cohortMean({ metrics, sample_count }: Cohort, name: string): string {
  const { mean, scored } = metrics[name]!;
  return formatScore(mean) + (scored > 0 && scored < sample_count ? ` (of ${formatCount(scored)})` : "");
}
