// V8 compiles a function when it is first called, so the bytecode is saved after a typical command has run.
const { mkdtempSync, rmSync, writeFileSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");

const folder = mkdtempSync(join(tmpdir(), "evalhist-build-"));
const command = "score fixtures/support-bot/monday.json --dataset fixtures/support-bot/golden.yml --check --min 0";
process.argv.splice(2, Number.POSITIVE_INFINITY, ...command.split(" "), "--db", join(folder, "history.db"));
const { script, bytecodePath } = require("../dist/bin/evalhist.cjs");
process.on("exit", () => {
  writeFileSync(bytecodePath, script.createCachedData());
  rmSync(folder, { recursive: true });
});
