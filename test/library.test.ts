import { execFileSync } from "node:child_process";
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import * as z from "zod";
import { defineMetric, InputError, openHistory, runSuite, scoreOutputs } from "../src/workflows/index.ts";
import { outcomes } from "./support/matching.ts";
import { project } from "./support/project.ts";

const dataset = {
  name: "capitals",
  metrics: ["exact-match", { type: "contains", ignore_case: true }],
  samples: [
    { id: "fr", input: "France", expected_output: "Paris", metadata: { tags: ["eu"] } },
    { id: 7, input: "Peru", expected_output: "Lima" },
  ],
};
const good = { fr: "Paris", 7: "Lima" };

test("scoreOutputs gives the CLI's report, from values or from paths", async () => {
  const outputs = [
    { id: "fr", output: "in paris", latency_ms: 5 },
    { id: 7, output: null },
  ];
  const here = project({ "d.json": JSON.stringify(dataset), "o.jsonl": outputs });
  const timeless = ({ run, started_at, finished_at, duration_seconds, ...rest }) => ({ ...rest, metrics: run.metrics });
  const printed = timeless(here.json("score o.jsonl --dataset d.json --no-save", 4));
  expect(timeless(await scoreOutputs(dataset, outputs))).toEqual(printed);
  expect(timeless(await scoreOutputs(here.path("d.json"), here.path("o.jsonl")))).toEqual(printed);
  expect((await scoreOutputs(dataset.samples, new Map(Object.entries(good)))).overall).toBe(1);
  expect(outcomes(await scoreOutputs(null, [{ id: 1, scores: { m: Number.NaN } }]), "m")).toEqual(["error"]);
});

test("bad input is thrown as an InputError that names its place", async () => {
  const twice = scoreOutputs({ samples: [{ id: "a" }, { id: "a" }] }, { a: "" });
  await expect(twice).rejects.toThrow(InputError);
  await expect(twice).rejects.toThrow('dataset at samples[1]: the id "a" also appears');
});

test("a metric of one's own checks its options and cannot change what is stored", async () => {
  const longest = defineMetric({
    name: "longest",
    options: z.object({ most: z.number().default(2) }),
    score: ({ output }, { most }) => output.splice(0).length <= most,
  });
  const run = (settings) =>
    scoreOutputs({ metrics: [{ type: longest, ...settings }], samples: [{ id: "a" }] }, { a: [1, 2, 3] });
  expect([(await run({})).overall, (await run({ most: 3 })).overall]).toEqual([0, 1]);
  expect((await run({})).samples[0].actual_output).toEqual([1, 2, 3]);
  await expect(run({ mots: 3 })).rejects.toThrow('Did you mean "most"?');
});

test("runSuite repeats and times each call, and a throw is a failure", async () => {
  let [open, most] = [0, 0];
  const run = async (country, { repeat }) => {
    most = Math.max(most, ++open);
    await sleep(5);
    open -= 1;
    if (country === "Peru") throw new Error("quota");
    return repeat === 1 ? "Paris" : "Lyon";
  };
  const report = await runSuite({
    ...dataset,
    samples: [...dataset.samples, { id: "own", expected: "x", run: () => "x" }],
    run,
    repeats: 2,
    concurrency: 3,
  });
  expect(outcomes(report, "exact-match")).toEqual([0.5, "error", 1]);
  expect([most, report.usage.latency_ms.count, report.failures[0].error]).toEqual([
    3,
    6,
    expect.stringContaining("quota"),
  ]);
});

test("a faulty suite is refused before anything is called", async () => {
  let calls = 0;
  const run = () => String(++calls);
  for (const fault of [
    { metrics: ["nope"] },
    { samples: [{ id: 1 }, { id: 1 }] },
    { repeats: 0 },
    { timeout: 1 / 0 },
    { metrics: ["contains", "contains"] },
    { samples: [{ id: 1, question: "q" }] },
  ]) {
    await expect(runSuite({ ...dataset, run, ...fault })).rejects.toThrow(InputError);
  }
  expect(calls).toBe(0);
});

test("openHistory stores, lists, diffs and checks the runs that the CLI sees", async () => {
  const here = project();
  const history = openHistory({ db: here.db });
  const first = await scoreOutputs(dataset, good, { model: "m" });
  await expect(history.check(first)).rejects.toThrow("has no baseline");
  expect([await history.list(), existsSync(here.db)]).toEqual([[], false]);
  await history.save(first);
  await expect(history.save(first)).rejects.toThrow("stored already");
  await history.setBaseline();
  const second = await scoreOutputs(dataset, { ...good, fr: "Lyon" }, { model: "m" });
  expect((await history.check(second)).passed).toBe(false);
  await history.save(second);
  expect(await history.check()).toEqual(here.json("check", 1));
  expect((await history.diff("baseline", "latest")).samples.regressed).toMatchObject([{ id: "fr" }]);
  expect(await history.show()).toEqual(second);
  expect([await history.trends(), await history.blame(), await history.flaky()]).toEqual(
    ["history", "blame", "flaky"].map((command) => here.json(command)),
  );
  await history.clearBaseline();
  expect([await history.baselines(), (await history.baselineLog()).length]).toEqual([[], 2]);
});

test("a slip is never a pass: unknown options and promises are refused, and a call can save its trajectory", async () => {
  const report = await scoreOutputs(dataset, good);
  const history = openHistory({ db: project().db });
  await expect(history.check(report, { min: { overall: 2 } })).rejects.toThrow('unknown option "min"');
  await expect(history.check(report, { gate: { mni: {} } })).rejects.toThrow('Did you mean "min"');
  await expect(scoreOutputs(dataset, { fr: Promise.resolve("Paris") })).rejects.toThrow("it holds a Promise");
  const run = (country, { record }) => {
    record({ trajectory: { tool_calls: ["search"] } });
    return country === "Peru" ? new Response("") : "";
  };
  const called = await runSuite({ ...dataset, metrics: [{ type: "tool-called", tools: ["search"] }], run });
  expect(outcomes(called, "tool-called")).toEqual([1, "error"]);
});

test("reading lets the calling program run, even to feed the pipe that is being read", async () => {
  const records = Array.from({ length: 20_000 }, (_, id) => ({ id, expected: "yes", output: "yes" }));
  const here = project({ "o.jsonl": records });
  let hadTurn = false;
  setImmediate(() => {
    hadTurn = true;
  });
  const sawTurn = defineMetric({ name: "turn", score: () => Number(hadTurn) });
  expect((await scoreOutputs(null, here.path("o.jsonl"), { metrics: [sawTurn] })).overall).toBe(1);

  execFileSync("mkfifo", [here.path("pipe")]);
  createReadStream(here.path("o.jsonl")).pipe(createWriteStream(here.path("pipe")));
  expect((await scoreOutputs(null, here.path("pipe"))).total_samples).toBe(20_000);
});
