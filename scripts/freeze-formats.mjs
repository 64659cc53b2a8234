// Writes test/frozen/VERSION: a database, a bundle and a baseline file, and all that must be found in them.
// Usage, after a build: node scripts/freeze-formats.mjs [VERSION=v1]. Never rewrite a version that was released.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const folder = inRepository(`test/frozen/${process.argv[2] ?? "v1"}`);
const scratch = mkdtempSync(join(tmpdir(), "evalhist-freeze-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

function evalhist(words, records = []) {
  const args = [inRepository("dist/bin/evalhist.cjs"), "--db", "history.db", ...words];
  const options = { cwd: scratch, input: jsonLines(records), encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
  if (status !== 0 && status !== 4) throw new Error(`evalhist ${words.join(" ")}: ${stderr}`);
  return stdout;
}
const json = (...words) => JSON.parse(evalhist([...words, "--json"]));

const answers = (capital) => [
  { id: "capital", input: "Capital of France?", expected: "Paris", output: capital, tags: ["geo"], latency_ms: 120 },
  { id: "猫", input: { ask: "cat", n: 1 }, expected: "猫", output: "猫 👍", metadata: { source: "made up" } },
  { id: "twice", repeat: 0, input: "2 + 2", expected: "4", output: "4", scores: { judge: 0.75 } },
  { id: "twice", repeat: 1, input: "2 + 2", expected: "4", output: "5", trajectory: [{ tool: "add" }] },
  { id: "no-truth", input: "A poem", output: { lines: ["roses"] } },
  { id: "crashed", input: "Anything", expected: "something", error: "timed out" },
];
const score = (flags, records) =>
  evalhist(`score - --metric exact-match --metric rouge-l ${flags}`.split(" "), records);
score("--suite qa --model m1 --label monday --at 2026-01-05 --meta prompt=v1 --figure bleu=0.4", answers("Paris"));
score("--suite qa --model m1 --label tuesday --at 2026-01-06", answers("Lyon"));
score("--suite other --at 2026-01-07", answers("Paris").slice(0, 1));
for (const move of ["set tuesday --force", "clear", "set monday --force --note back"])
  evalhist(["baseline", ...move.split(" ")]);

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
evalhist(["export", "--out", join(folder, "history.evalhist")]);
if (/^ +export\b/m.test(evalhist(["baseline", "--help"])))
  evalhist(["baseline", "export", join(folder, "baseline.jsonl")]);
const reports = json("list").map(({ id }) => json("show", id));
writeFileSync(join(folder, "expected.jsonl"), jsonLines([json("baseline", "log"), ...reports]));
writeFileSync(join(folder, "history.db.gz"), gzipSync(readFileSync(join(scratch, "history.db"))));
