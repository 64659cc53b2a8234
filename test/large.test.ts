// More text than the heap holds. `--mode long` makes it more than Node's longest string, too.
import { appendFileSync, createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { project } from "./support/project.ts";

const [OUTPUTS, HEAP] = import.meta.env.MODE === "long" ? [600, 256] : [100, 96];
const MEGABYTE = "lorem ipsum dolor sit amet, quis".repeat(2 ** 15);
const capped = { env: { NODE_OPTIONS: `--max-old-space-size=${HEAP}` } };

test(`${OUTPUTS} outputs of 1 MB go through score, diff, show --json, export and import`, {
  timeout: 600_000,
}, async () => {
  const ids = Array.from({ length: OUTPUTS }, (_, index) => `s${index}`);
  const here = project({ "golden.jsonl": ids.map((id) => ({ id, expected: "yes" })) });
  const succeeds = (command) => expect(here.run(command, capped)).toMatchObject({ status: 0 });
  for (const answer of ["yes", "no"]) {
    for (const id of ids)
      appendFileSync(here.path(`${answer}.jsonl`), `{"id":"${id}","output":"${MEGABYTE} ${id} ${answer}"}\n`);
    succeeds(`score ${answer}.jsonl --dataset golden.jsonl --metric contains`);
  }
  succeeds("diff latest~1 latest");
  expect(here.json("diff latest~1 latest", 0, capped).metrics.contains).toMatchObject({ worse: OUTPUTS, better: 0 });

  succeeds("export latest --out run.evalhist");
  succeeds("import run.evalhist --db copy.db");
  succeeds("show --json --out report.json --db copy.db");
  const whole = [];
  for await (const line of createInterface({ input: createReadStream(here.path("report.json")) })) {
    if (line.length < MEGABYTE.length) continue;
    const { id, actual_output } = JSON.parse(line.replace(/,$/, ""));
    if (actual_output === `${MEGABYTE} ${id} no`) whole.push(id);
  }
  expect(whole).toEqual(ids);
});
