// Catches the regression in fixtures/support-bot, in a folder that is thrown away afterwards.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const cli = fileURLToPath(new URL("../dist/bin/evalhist.cjs", import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), "evalhist-demo-"));
cpSync(fileURLToPath(new URL("../fixtures/support-bot", import.meta.url)), cwd, { recursive: true });

function evalhist(command, stdout) {
  console.log(`$ evalhist ${command}${stdout === "ignore" ? " > /dev/null" : ""}`);
  const env = { ...process.env, EVALHIST_DB: join(cwd, "history.db") };
  return spawnSync(process.execPath, [cli, ...command.split(" ")], { cwd, env, stdio: ["ignore", stdout, "inherit"] })
    .status;
}

evalhist("score monday.json --dataset golden.yml --model gpt-4o --at 2026-12-28", "ignore");
evalhist("baseline set", "ignore");
evalhist("score tuesday.json --dataset golden.yml --model gpt-4o --at 2026-12-29", "ignore");
const status = evalhist("check", "inherit");
console.log(`$ echo $?\n${status}`);
rmSync(cwd, { recursive: true });
process.exitCode = status === 1 ? 0 : 1;
