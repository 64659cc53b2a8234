import type { PanelRequest } from "../workflows/score-panel.ts";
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
  const [{ scorePanel }, { checkAge, requireChecked }, { panelRows, renderPanel }, { renderDiff }] = await Promise.all([
    import("../workflows/score-panel.ts"),
    import("../workflows/check.ts"),
    import("../render/panel.ts"),
    import("../render/diff.ts"),
  ]);
  const { panel, runs } = await scorePanel(workspace, request);
  const summaries = runs.map(({ summary }) => summary);
  const diffs = runs.flatMap(({ diff }) => diff ?? []);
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
    afterwards() {
      if (!flags.check) return;
      // A regression is the more urgent news than a reviewer who has no baseline yet.
      if (diffs.some(({ comparison }) => !comparison.passed && comparison.unchecked === null))
        process.exitCode = EXIT.gateFailed;
      else
        for (const { summary, diff } of runs)
          checkAge(requireChecked(workspace, summary, diff).comparison.candidate, flags.maxAge);
    },
  };
}
