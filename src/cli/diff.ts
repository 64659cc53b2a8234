import type { Command } from "commander";
import type { RunFilter } from "../model/run.ts";
import { diffResult } from "./diff-result.ts";
import { EXIT } from "./exit-codes.ts";
import { addFilterFlags, addReportFlags, RUN_NAMES, withExample } from "./flags.ts";
import { addGateFlags, type GateFlags, gateOverrides } from "./gate-flags.ts";
import { report } from "./run-command.ts";

interface DiffFlags extends RunFilter, GateFlags {
  check?: boolean;
}

export function addDiff(program: Command): void {
  const command = program
    .command("diff")
    .description("show what changed from one run to another")
    .argument("<a>", `the earlier run: ${RUN_NAMES}`)
    .argument("<b>", "the run to hold against it")
    .option("--check", "exit 1 if b fails the gate");
  withExample(
    addGateFlags(addReportFlags(addFilterFlags(command))),
    "diff baseline latest",
    "diff gpt-4o gpt-5",
  ).action((first: string, second: string, flags: DiffFlags) =>
    report(command, async (workspace) => {
      const [{ diffRuns }, { checkAge, checkDistinct, requireChecked }] = await Promise.all([
        import("../workflows/diff.ts"),
        import("../workflows/check.ts"),
      ]);
      const { suite, model, branch, meta } = flags;
      const diff = diffRuns(workspace, first, second, { suite, model, branch, meta, gate: gateOverrides(flags) });
      checkAge(diff.comparison.candidate, flags.maxAge);
      if (flags.check) checkDistinct(diff);
      if (flags.check && !requireChecked(workspace, diff.comparison.candidate, diff).comparison.passed)
        process.exitCode = EXIT.gateFailed;
      return diffResult(diff, flags.limit);
    }),
  );
}
