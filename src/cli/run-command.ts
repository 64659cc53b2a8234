import type { Command } from "commander";
import { inert } from "../render/terminal.ts";
import type { Workspace } from "../workflows/workspace.ts";
import type { ReportFlags } from "./flags.ts";
import type { Result } from "./output.ts";

export function warn(message: string): void {
  process.stderr.write(`${inert(message)}\n`);
}

/** Runs a command's work in a workspace and prints its result. Nothing heavy is loaded until then. */
export async function report(command: Command, work: (workspace: Workspace) => Promise<Result>): Promise<void> {
  const flags = command.optsWithGlobals<ReportFlags>();
  const [{ Workspace }, { checkOutFile, print }] = await Promise.all([
    import("../workflows/workspace.ts"),
    import("./output.ts"),
  ]);
  await Workspace.use({ db: flags.db, warn }, async (workspace) => {
    checkOutFile(flags.out, [workspace.path]);
    const result = await work(workspace);
    await print(result, flags);
    result.afterwards?.();
  });
}
