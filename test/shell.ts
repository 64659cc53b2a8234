import { spawnSync } from "node:child_process";
import { CLI, ENV } from "./support/project.ts";

/** `view` without --out serves until it is stopped. */
export const SERVES = /^evalhist view(?!.*--out)/;

/** Runs a line as a reader would type it. */
export function typed(line, cwd) {
  const script = `evalhist() { "$NODE" "$CLI" "$@"; }\n${line}`;
  return spawnSync("sh", ["-c", script], { cwd, env: { ...ENV, NODE: process.execPath, CLI }, encoding: "utf8" });
}
