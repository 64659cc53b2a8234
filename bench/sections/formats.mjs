import { statSync } from "node:fs";
import { join } from "node:path";
import { evalhist, floor, freshDatabase, medians, metricFlags, ratioRow, row, scratch, workload } from "../measure.mjs";

const SAMPLES = 100_000;

/** Baseline files, the formats, the matrix and rescore. */
export default function* formats() {
  const { dataset, night } = workload(SAMPLES);
  const db = freshDatabase("formats");
  const file = join(scratch, "baseline.jsonl");
  const run = (...args) => evalhist([...args, "--db", db], [0, 1]);
  for (const number of [1, 2]) run("score", night(number), "--dataset", dataset, ...metricFlags);
  run("baseline", "set", "latest~1");
  let weight = 1;
  const jobs = {
    "`baseline export`": () => run("baseline", "export", file),
    "`check --baseline FILE`": () => run("check", "--baseline", file),
    "`check --format markdown`": () => run("check", "--format", "markdown"),
    "`check --format csv --with-text`": () => run("check", "--format", "csv", "--with-text"),
    "`show --format csv`": () => run("show", "--format", "csv"),
    "`diff` of three runs": () => run("diff", "baseline", "latest", "latest"),
    // A new weight each time, since equal results would not be stored.
    "`rescore --dataset`": () =>
      run(
        "rescore",
        "latest",
        "--dataset",
        dataset,
        ...metricFlags.slice(0, -1),
        `{type: rouge-l, weight: ${++weight}}`,
      ),
  };
  const [parse, ...times] = medians(3, [() => floor(night(1), night(2)), ...Object.values(jobs)]);
  for (const [at, work] of Object.keys(jobs).entries()) yield ratioRow(`${work}, 100,000 samples`, times[at], parse);
  yield row("baseline file, three metrics", statSync(file).size / SAMPLES, "bytes a sample");
}
