import type { Answer, ChangedSample, Diff, ListedSample, SampleChanges } from "../model/comparison.ts";
import { formatCount, formatPair, listed, quoted } from "../model/words.ts";
import { labelled, sampleHeading, shownText } from "./samples.ts";
import { rest } from "./table.ts";
import { clipped, inert, type Screen } from "./terminal.ts";
import { highlightChanges, withoutMiddle } from "./word-diff.ts";
import { wrapped } from "./wrap.ts";

/** The worst samples, each as a block of lines. */
export function worstSamples(diff: Diff, limit: number, screen: Screen): string[][] {
  const { regressed } = diff.comparison.samples;
  const shown = regressed.slice(0, limit);
  if (shown.length === 0) return [];
  const title =
    regressed.length > limit
      ? `The ${limit} worst of ${formatCount(regressed.length)} samples that got worse`
      : `Samples that got worse (${regressed.length})`;
  return [
    [screen.paint.bold(title)],
    ...shown.map((sample) => sampleBlock(sample, diff, screen)),
    rest(screen, regressed.length, limit, "raise --limit, or use --json"),
  ];
}

function sampleBlock(sample: ChangedSample, diff: Diff, screen: Screen): string[] {
  const { input, expected, before, after } = diff.textsOf(sample);
  const line = screen.width - 16;
  const moves = Object.entries(sample.metrics).map(
    ([name, { baseline, candidate }]) => `${name} ${formatPair(baseline, candidate).join(" → ")}`,
  );
  const heading = `${sampleHeading(sample.id, sample.tags, screen)}  ${inert(listed(moves, 3))}${sample.ignored ? "  (ignored by the gate)" : ""}`;
  return [
    ...wrapped(screen, "", heading),
    ...(input === null ? [] : labelled(screen, "input", inert(clipped(shownText(input), line)))),
    ...(expected === null ? [] : labelled(screen, "expected", inert(withoutMiddle(shownText(expected), 2 * line)))),
    ...(before.judged === undefined ? [] : labelled(screen, "read as", `${judged(before)} → ${judged(after)}`)),
    ...answerLines(before, after, 2 * line, screen),
  ];
}

function judged(answer: Answer): string {
  return answer.judged == null ? "no answer found" : inert(quoted(answer.judged));
}

function answerLines(before: Answer, after: Answer, room: number, screen: Screen): string[] {
  if (before.output === null && after.output === null) return [];
  const [was, is] = [before, after].map(({ output }) =>
    output === null ? "(no output saved)" : shownText(output),
  ) as [string, string];
  if (was === is)
    return labelled(screen, "output", `${inert(withoutMiddle(is, room))} ${screen.paint.dim("(unchanged)")}`);
  const [removed, added] = highlightChanges(was, is, room, screen);
  return [...labelled(screen, "before", removed), ...labelled(screen, "after", added)];
}

/** The other kinds of changed sample, a line each. */
export function otherSamples(samples: SampleChanges, screen: Screen): string[] {
  const line = (label: string, texts: readonly string[], limit: number): string[] =>
    texts.length === 0 ? [] : wrapped(screen, `${label} (${formatCount(texts.length)}): `, inert(listed(texts, limit)));
  const named = ({ id, ignored }: ListedSample): string => (ignored ? `${id} (ignored)` : id);
  return [
    ...line(
      "Unscored",
      samples.unscored.map((sample) => `${named(sample)} (${clipped(sample.error, 100)})`),
      3,
    ),
    ...line("Improved", samples.improved.map(named), 5),
    ...line("Edited", samples.edited.map(named), 5),
    ...line("Removed", samples.removed.map(named), 5),
    ...line("Added", samples.added.map(named), 5),
  ];
}
