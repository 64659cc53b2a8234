import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ENV, project, ROOT } from "./project.ts";

const COPIED = ["package.json", "drizzle.config.ts", "scripts", "migrations", "dist/bin", "src/store", "src/model"];

/** A copy of the built package, whose schema and migrations a test may change. */
export function packageCopy() {
  const copy = project();
  for (const path of COPIED) cpSync(join(ROOT, path), copy.path(path), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), copy.path("node_modules"));
  return {
    ...copy,
    cli: copy.path("dist/bin/evalhist.cjs"),
    /** What `npm run db:generate` prints. */
    generate: () =>
      execFileSync(process.execPath, ["scripts/generate-migration.mjs"], { cwd: copy.dir, env: ENV, encoding: "utf8" }),
  };
}

/** Runs a CLI in a project, with no file allowed to grow past `kilobytes`: a full disk that needs no privilege. */
export function runOnFullDisk(cli, here, command, kilobytes) {
  const words = ["-c", `ulimit -f ${kilobytes}; exec "$@"`, "bash", process.execPath, cli, ...command.split(" ")];
  return spawnSync("bash", words, { cwd: here.dir, env: ENV, encoding: "utf8" });
}
