import type { Command } from "commander";
import { inert } from "../render/terminal.ts";
import { withExample } from "./flags.ts";

export function addInit(program: Command): void {
  const command = program
    .command("init")
    .description("write a starter dataset and two nights of outputs to try")
    .argument("[folder]", "where to put them", "evals");
  withExample(command, "init").action(async (folder: string) => {
    const { dataset, outputs } = (await import("../workflows/init.ts")).init(folder);
    const [first, second] = outputs.map(
      (path) => `  evalhist score ${asArgument(path)} --dataset ${asArgument(dataset)} --model my-model`,
    );
    const lines = [
      `Wrote ${dataset}, and two nights of outputs in a folder that git ignores. Try:`,
      "",
      first!,
      "  evalhist baseline set",
      `${second} --check`,
    ];
    process.stdout.write(`${lines.map(inert).join("\n")}\n`);
  });
}

/** The path as it must be typed in a shell. */
function asArgument(path: string): string {
  return /^[\w./\\:-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
