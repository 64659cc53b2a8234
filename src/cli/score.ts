import type { Command } from "commander";
import { InputError } from "../model/errors.ts";
import { EXIT } from "./exit-codes.ts";
import { addReportFlags, anyNumber, pairs, type ReportFlags, repeatable, withExample } from "./flags.ts";
import { addGateFlags, GATE_GROUP, type GateFlags, gateOverrides } from "./gate-flags.ts";
import { report } from "./run-command.ts";

interface ScoreFlags extends ReportFlags, GateFlags {
  outputs?: string;
  dataset?: string;
  metric?: string[];
  field?: Record<string, string>;
  scoreField?: string[];
  suite?: string;
  model?: string;
  label?: string;
  meta?: Record<string, string>;
  figure?: Record<string, number>;
  at?: string;
  check?: boolean;
  baseline?: string;
  save: boolean;
}

export function addScore(program: Command): void {
  const command = program
    .command("score")
    .summary("score saved outputs and store the run")
    .description("Score saved outputs, store the run, and show its change against the baseline if there is one.")
    .argument("[outputs]", "JSON, YAML, JSON Lines, CSV or TSV; - is standard input")
    .option("--outputs <file>", "the same, as a flag")
    .option("--dataset <file>", "the ground truth; without it, each record carries its own")
    .option(
      "--metric <metric>",
      "a name or '{type: numeric-match, tolerance: 0.01}', in place of the dataset's; repeatable",
      repeatable,
    )
    .option(
      "--field <role=path>",
      "where a record keeps its id, input, expected, output and so on; repeatable",
      pairs(String),
    )
    .option("--score-field <name>", "take this field as a saved score; repeatable", repeatable)
    .option("--suite <name>", "ties comparable runs together (default: the dataset's name)")
    .option("--model <name>", "the model, or model and prompt, that made the outputs")
    .option("--label <name>", "a name to find the run by")
    .option("--meta <key=value>", "anything else to remember; repeatable", pairs(String))
    .option("--figure <name=number>", "a run-level number, such as corpus BLEU; repeatable", pairs(anyNumber))
    .option("--at <time>", "when the outputs were made, in UTC unless it has a zone (default: now)")
    .option("--no-save", "do not store the run")
    .option("--check", "exit 1 if the run fails the gate")
    .option("--baseline <run>", "compare with this run in place of the stored baseline");
  withExample(
    addGateFlags(addReportFlags(command)),
    "score monday.json --dataset golden.yml --model gpt-4o",
    "score tuesday.json --dataset golden.yml --model gpt-4o --check",
  ).action(run);
}

function run(path: string | undefined, flags: ScoreFlags, command: Command): Promise<void> {
  const outputs = path ?? flags.outputs;
  if (outputs === undefined || (path !== undefined && flags.outputs !== undefined)) {
    throw new InputError(
      null,
      "score takes one file of outputs",
      'Name it once, as in "evalhist score outputs.jsonl", or use - for standard input.',
    );
  }
  const idle = command.options.find(
    (option) => option.helpGroupHeading === GATE_GROUP && command.getOptionValue(option.attributeName()) !== undefined,
  );
  if (idle !== undefined && !flags.check) {
    const remedy =
      idle.long === "--metrics" ? "Add --check or, to choose what is scored, use --metric." : "Add --check.";
    throw new InputError(idle.long!, "this sets up the gate, and nothing is gated without --check", remedy);
  }
  return report(command, async (workspace) => {
    const [{ score }, { checkAge, requireChecked }, { checkOutFile }] = await Promise.all([
      import("../workflows/score.ts"),
      import("../workflows/check.ts"),
      import("./output.ts"),
    ]);
    const scored = await score(workspace, {
      ...flags,
      outputs,
      metrics: flags.metric,
      fields: flags.field,
      scoreFields: flags.scoreField,
      figures: flags.figure,
      gate: gateOverrides(flags),
      onInputs: (paths) => checkOutFile(flags.out, paths),
    });
    const { report: result, diff } = scored;
    if (!flags.check && result.total_failures > 0) process.exitCode = EXIT.partial;
    return {
      json: { ...result, comparison: diff?.comparison },
      async table(screen) {
        const { renderReport } = await import("../render/report.ts");
        const text = renderReport(result, screen, { stored: flags.save, brief: diff?.comparison.baseline != null });
        if (diff === null) return text;
        const change = (await import("../render/diff.ts")).renderDiff(diff, screen, flags.limit);
        return flags.check ? `${change}\n${text}` : `${text}\n${change}`;
      },
      afterwards() {
        checkAge(result.run, flags.maxAge);
        if (flags.check && !requireChecked(workspace, result.run, diff).comparison.passed)
          process.exitCode = EXIT.gateFailed;
      },
    };
  });
}
