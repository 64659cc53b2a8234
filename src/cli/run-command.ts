import { existsSync } from "node:fs";
import type { Command } from "commander";
import { InputError } from "../model/errors.ts";
import { inert } from "../render/terminal.ts";
import type { Workspace } from "../workflows/workspace.ts";
import { formatOf, type ReportFlags } from "./flags.ts";
import type { Result } from "./output.ts";

export function warn(message: string): void {
  process.stderr.write(`${inert(message)}\n`);
}

/** Runs a command's work in a workspace and prints its result. Nothing heavy is loaded until then. */
export async function report(command: Command, work: (workspace: Workspace) => Promise<Result>): Promise<void> {
  const flags = command.optsWithGlobals<ReportFlags & { check?: boolean; baseline?: string }>();
  if (formatOf(flags) === "junit" && !flags.check && command.name() !== "check") {
    const canCheck = command.options.some(({ long }) => long === "--check");
    const remedy = `${canCheck ? "Add --check, or use" : "Use"} --format table, json, markdown or csv.`;
    throw new InputError(null, "JUnit reports a check, and this command makes none", remedy);
  }
  // Any run's name may be the path of a baseline file.
  const namedFiles = [...command.args, flags.baseline ?? ""].filter((name) => existsSync(name));
  const [{ Workspace }, { checkOutFile, print }] = await Promise.all([
    import("../workflows/workspace.ts"),
    import("./output.ts"),
  ]);
  await Workspace.use({ db: flags.db, warn }, async (workspace) => {
    checkOutFile(flags.out, [workspace.path, ...namedFiles]);
    const result = await work(workspace);
    await print(result, flags);
    result.afterwards?.();
  });
}
