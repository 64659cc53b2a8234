import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { evalhist, freshDatabase, row, scratch } from "../measure.mjs";

const OUTPUTS = 600;
const MEGABYTE = "lorem ipsum dolor sit amet, quis ".repeat(2 ** 15).slice(0, 2 ** 20);

/** More text than one string can hold. */
export default function* large() {
  const db = freshDatabase("large");
  const [dataset, ...nights] = ["dataset", "first", "second"].map((name) => join(scratch, `large-${name}.jsonl`));
  const ids = Array.from({ length: OUTPUTS }, (_, index) => `s${index}`);
  writeFileSync(dataset, ids.map((id) => `${JSON.stringify({ id, expected: "yes" })}\n`).join(""));
  for (const [night, answer] of [
    [nights[0], "yes"],
    [nights[1], "no"],
  ])
    for (const id of ids) appendFileSync(night, `${JSON.stringify({ id, output: `${id} ${MEGABYTE} ${answer}` })}\n`);
  const run = (...args) => evalhist([...args, "--db", db], [0, 1]);
  const score = (night, ...flags) => run("score", night, "--dataset", dataset, "--metric", "contains", ...flags);
  const jobs = {
    score: () => score(nights[0]),
    "score --check": () => score(nights[1], "--check", "--baseline", "latest"),
    diff: () => run("diff", "latest~1", "latest"),
    "diff --json": () => run("diff", "latest~1", "latest", "--json"),
    "show --json": () => run("show", "--json"),
    export: () => run("export", "latest", "--out", "large.bundle"),
    import: () => evalhist(["import", "large.bundle", "--db", freshDatabase("copy")]),
  };
  for (const [work, job] of Object.entries(jobs)) {
    const timed = job();
    yield row(`\`${work}\`, ${OUTPUTS} outputs of 1 MB`, OUTPUTS / timed.seconds, "MB a second", undefined, timed);
  }
}
