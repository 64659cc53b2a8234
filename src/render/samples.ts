import { asText } from "../model/json.ts";
import type { Report, ReportedScore, SampleReport } from "../model/report.ts";
import { formatScore, quoted } from "../model/words.ts";
import { rest } from "./table.ts";
import { clipped, inert, paragraphs, type Screen } from "./terminal.ts";
import { wrapped } from "./wrap.ts";

const MOST_SAMPLES = 50;

/** A value as one line of text. Quotes show an empty text, and spaces at its ends, which would be invisible. */
export function shownText(value: unknown): string {
  const text = asText(value);
  return text === "" || text !== text.trim() ? `"${text}"` : text;
}

export function sampleHeading(id: string, tags: readonly string[], screen: Screen): string {
  return screen.paint.bold(inert(id)) + (tags.length === 0 ? "" : screen.paint.dim(`  [${inert(tags.join(", "))}]`));
}

export function labelled(screen: Screen, label: string, text: string): string[] {
  const lead = `  ${label}`.padEnd(12);
  return wrapped(screen, screen.paint.dim(lead), text, lead.length);
}

/** The report's samples. With `whole`, their text is not cut short. */
export function renderSamples({ samples, overall }: Report, screen: Screen, whole: boolean): string {
  const blocks: string[][] = [];
  let total = 0;
  for (const sample of samples) if (total++ < MOST_SAMPLES) blocks.push(sampleLines(sample, screen, whole));
  if (total === 0) return "No sample matches.\n";
  return paragraphs(
    ...blocks,
    rest(screen, total, MOST_SAMPLES),
    whole ? [] : [`Suite overall ${formatScore(overall)}`],
  );
}

function sampleLines(sample: SampleReport, screen: Screen, whole: boolean): string[] {
  const { paint } = screen;
  const text = (label: string, value: unknown): string[] => {
    if (value === null) return [];
    if (!whole) return labelled(screen, label, inert(clipped(shownText(value), 2 * (screen.width - 20))));
    const lines = (typeof value === "string" ? shownText(value) : JSON.stringify(value, null, 2)).split("\n");
    return lines.flatMap((line, index) => labelled(screen, index === 0 ? label : "", inert(line)));
  };
  const outcomes = [
    ...Object.entries(sample.scores).map(([name, score]) => `${inert(name)} ${scoreText(score, screen)}`),
    ...sample.skipped.map((name) => `${inert(name)} ${paint.dim("skipped: nothing to score against")}`),
    ...Object.entries(sample.errors).map(
      ([name, error]) => `${inert(name)} ${paint.red(`failed: ${inert(clipped(error, 300))}`)}`,
    ),
  ];
  return [
    ...wrapped(screen, "", `${sampleHeading(sample.id, sample.tags, screen)}  overall ${formatScore(sample.overall)}`),
    ...text("input", sample.input),
    ...text("expected", sample.expected_output),
    ...(sample.repeats
      ?.slice(0, whole ? undefined : 3)
      .flatMap(({ repeat, actual_output }) => text(`repeat ${repeat}`, actual_output)) ??
      text("output", sample.actual_output)),
    ...outcomes.flatMap((outcome, index) => labelled(screen, index === 0 ? "scores" : "", outcome)),
  ];
}

function scoreText({ score, passed, details: { answer } }: ReportedScore, { paint }: Screen): string {
  const mark = passed === null ? "" : passed ? paint.green(" pass") : paint.red(" fail");
  const judged =
    answer === undefined ? "" : answer === null ? " (no answer found)" : ` (read as ${inert(quoted(answer))})`;
  return formatScore(score) + mark + judged;
}
