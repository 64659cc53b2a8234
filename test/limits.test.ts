import { appendFileSync, truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { project } from "./support/project.ts";

const MB = 2 ** 20;
const heapOf = (megabytes) => ({ env: { NODE_OPTIONS: `--max-old-space-size=${megabytes}` } });
const TOO_LARGE = "it is too large to parse in one piece: the limits are 512 MB for a document and 64 MB for a record";

/** gzip data of `start`, then 16 MB of `filler` many times over. */
const gzipped = (start, filler, megabytes) =>
  Buffer.concat([gzipSync(start), ...Array(megabytes / 16).fill(gzipSync(Buffer.alloc(16 * MB, filler)))]);

test.each([
  ["o.jsonl", '{"id":"a","output":"b"}\n{"id":"b","output":"', `o.jsonl:2: ${TOO_LARGE}`],
  ["o.json", '{"a":"', `o.json:1: ${TOO_LARGE}`],
])("a line of 600 MB in %s is refused within a small heap", (name, start, message) => {
  const here = project({ [name]: start });
  truncateSync(here.path(name), 600 * MB);
  expect(here.refusal(["score", name], heapOf(256))).toContain(message);
});

test.each([
  ["o.json.gz", gzipped("[\n", "1,\n ", 528), `o.json.gz: ${TOO_LARGE}`],
  ["o.yml.gz", gzipped("", "- a\n", 528), `o.yml.gz: ${TOO_LARGE}`],
  ["o.json.gz", gzipped("[\n", "1,\n ", 128), "o.json.gz: it needs more than the"],
  ["o.csv.gz", gzipped('id,expected,output\na,b,"c\n', `${"x".repeat(63)}\n`, 528), "o.csv.gz:2: the row is too long"],
  ["o.jsonl.gz", gzipped('{"id":"a","output":"b"}\n', "\n", 2064), "o.jsonl.gz: it unpacks to more than 2 GB"],
])("%s past a limit is refused within a small heap (%#)", (name, content, message) => {
  expect(project({ [name]: content }).refusal(["score", name], heapOf(256))).toContain(message);
});

test("outputs that would fill the heap while they wait for their sample are refused, and in order they are scored", () => {
  const ids = Array.from({ length: 150 }, (_, id) => ({ id: `s${id}`, expected: "yes" }));
  const here = project({ "ordered.jsonl": ids, "reversed.jsonl": ids.toReversed() });
  for (const { id } of ids) appendFileSync(here.path("o.jsonl"), `{"id":"${id}","output":"${"x".repeat(MB)}"}\n`);
  expect(here.refusal("score o.jsonl --dataset reversed.jsonl", heapOf(100))).toMatch(
    /o\.jsonl:\d+: it needs more than .*max-old-space-size.*in the dataset.s order/,
  );
  expect(here.run("score o.jsonl --dataset ordered.jsonl", heapOf(100)).status).toBe(0);
  expect(here.query("SELECT count(*), sum(length(output)) FROM outputs")).toEqual([[150, 150 * MB]]);
});

test("terse YAML, which takes twenty times its size to parse, is refused before it fills the heap", () => {
  const samples = Array.from(
    { length: 100_000 },
    (_, id) => `- id: s${id}\n  input: q\n  expected: a\n  tags: [x, y]\n`,
  );
  const here = project({ "golden.yml": samples.join(""), "o.json": '{"s1":"a"}' });
  expect(here.refusal("score o.json --dataset golden.yml", heapOf(128))).toMatch(
    /^error: golden.yml: it needs more .* JSON Lines/,
  );
});
