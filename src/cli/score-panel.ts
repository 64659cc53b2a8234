import { renderDiff } from "../render/diff.ts";
import { diffMarkdown } from "../render/diff-markdown.ts";
import { COMMENT_ROOM, rowsTable } from "../render/markdown.ts";
import { panelRows, renderPanel } from "../render/panel.ts";
import { paragraphs } from "../render/terminal.ts";
import { gateError } from "../workflows/gate/check.ts";
import { type PanelRequest, scorePanel } from "../workflows/score/score-panel.ts";
import type { Workspace } from "../workflows/workspace.ts";
import { EXIT } from "./exit-codes.ts";
import type { GateFlags } from "./gate-flags.ts";
import type { Result } from "./output.ts";

/** `score --snapshot`. Under --check, each reviewer is gated against its own baseline. */
export async function panelResult(
  workspace: Workspace,
  request: PanelRequest,
  flags: GateFlags & { check?: boolean },
): Promise<Result> {
  const { panel, runs } = await scorePanel(workspace, request);
  const summaries = runs.map(({ summary }) => summary);
  const diffs = runs.flatMap(({ diff }) => diff ?? []);
  const errors = runs.map(({ summary, diff }) =>
    flags.check ? gateError(workspace, summary, diff, flags.maxAge) : null,
  );
  return {
    json: {
      ...panel,
      runs: summaries,
      comparisons: diffs.length === 0 ? undefined : diffs.map(({ comparison }) => comparison),
    },
    rows: () => panelRows(panel),
    table: async (screen) =>
      [
        renderPanel(panel, screen, request.save ? summaries : []),
        ...diffs.map((diff) => renderDiff(diff, screen, flags.limit)),
      ].join("\n"),
    markdown: async (withText) =>
      diffs.length === 0
        ? paragraphs(rowsTable(panelRows(panel)))
        : diffs.map((diff) => diffMarkdown(diff, withText, flags.limit, COMMENT_ROOM / diffs.length)).join("\n"),
    checks: flags.check
      ? runs.map(({ summary, diff }, at) => (errors[at] ? { run: summary, message: errors[at].message } : diff!))
      : undefined,
    afterwards() {
      if (!flags.check) return;
      // A regression is the more urgent news than a reviewer who has no baseline yet.
      if (runs.some(({ diff }, at) => errors[at] === null && !diff!.comparison.passed))
        process.exitCode = EXIT.gateFailed;
      else if (errors.some(Boolean)) throw errors.find(Boolean);
    },
  };
}
