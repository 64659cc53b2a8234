import { rmSync } from "node:fs";
import { join } from "node:path";
import { timeViews } from "../browser.mjs";
import { growthRow, SIZES } from "../growth.mjs";
import { evalhist, floor, freshDatabase, library, METRICS, metricFlags, scratch, workload } from "../measure.mjs";

export { columns } from "../growth.mjs";

/** Every command and format, the library and the viewer, in seconds, on a history of two nights. */
export default async function* sizes() {
  const timings = new Map();
  for (const samples of SIZES) {
    for await (const [work, timed] of jobs(samples)) timings.set(work, [...(timings.get(work) ?? []), timed]);
  }
  for (const [work, times] of timings) yield growthRow(work, times);
}

async function* jobs(samples) {
  const { dataset, night } = workload(samples);
  const db = freshDatabase("sizes");
  const run = (...args) => evalhist([...args, "--db", db], [0, 1]);
  const commands = (...lines) => lines.map((line) => [`\`${line}\``, run(...line.split(" "))]);
  const score = (number, ...flags) => run("score", night(number), "--dataset", dataset, ...metricFlags, ...flags);
  const call = (code) =>
    library(
      `const history = openHistory({ db: ${JSON.stringify(db)} }); const scored = () => scoreOutputs(...${JSON.stringify([dataset, night(2), { metrics: METRICS }])}); await ${code}`,
    );

  yield ["the floor", floor(dataset, night(1))];
  yield ["`score`", score(1)];
  run("baseline", "set");
  yield ["`score --check`, a later night", score(2, "--check")];
  yield ["`score --no-save --json`", score(2, "--no-save", "--json")];
  yield* commands("list", "show", "show --failed", "show --sample s7");
  yield* commands("show --json", "show --format csv --with-text", "show --format markdown");
  yield* commands("diff baseline latest", "diff baseline latest latest", "check", "check --json");
  yield* commands("check --format markdown", "check --format junit", "check --format csv --with-text");
  yield* commands("baseline export baseline.jsonl", "check --baseline baseline.jsonl");
  yield* commands("history", "history --sample s7", "blame", "blame s7", "flaky", "doctor");
  yield* commands("view --out report.html --with-text");
  for await (const [view, timed] of timeViews(db, 1)) yield [`viewer: ${view}`, timed];

  yield* commands("export latest --out run.bundle");
  yield ["`import run.bundle`", evalhist(["import", "run.bundle", "--db", freshDatabase("copy")])];
  rmSync(join(scratch, "remote"), { recursive: true, force: true });
  yield* commands("push remote");
  yield ["`pull remote`", evalhist(["pull", "remote", "--db", freshDatabase("copy")])];
  yield [
    "`import` of a night",
    evalhist(["import", night(1), "--dataset", dataset, ...metricFlags, "--db", freshDatabase("copy")]),
  ];

  yield ["library: `scoreOutputs`", call("scored()")];
  yield ["library: `scoreOutputs` and `save`", call("history.save(await scored())")];
  yield ["library: `show`", call('history.show("latest")')];
  yield ["library: `check`", call('history.check("latest")')];
  yield* commands("rescore latest --metric token-f1", "rm latest --yes", "prune --keep 0 --yes");
}
