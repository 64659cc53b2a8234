import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compareRuns } from "../src/analysis/compare.ts";
import { BUILT_INS } from "../src/metrics/built-ins.ts";
import { nearly, outcomes } from "./support/matching.ts";
import { project, ROOT, readJsonLines } from "./support/project.ts";
import { runOf } from "./support/runs.ts";

const vectors = readJsonLines("test/conformance/metrics.jsonl");
const covered = BUILT_INS.map(({ name }) => name).filter((name) => vectors.some(({ metric }) => metric === name));

test.each(covered)("the vectors of %s, through the CLI", (metric) => {
  const own = vectors.filter((vector) => vector.metric === metric);
  const here = project({
    "dataset.jsonl": own.map(({ name, sample }) => ({ ...sample, id: name })),
    "outputs.jsonl": own.map(({ name, output, trajectory }) => ({ id: name, output, trajectory })),
  });
  const status = own.some((vector) => vector.expect === "error") ? 4 : 0;
  const found = outcomes(here.json(`score outputs.jsonl --dataset dataset.jsonl --metric ${metric}`, status), metric);
  expect(own.map(({ name }, index) => [name, found[index]])).toEqual(
    own.map((vector) => [vector.name, nearly(vector.expect)]),
  );
});

test.each(["report-01"])("%s, as scored and as stored", (name) => {
  const folder = join(ROOT, "test/conformance", name);
  const { differs: _, ...expected } = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
  const here = project();
  const status = expected.total_failures > 0 ? 4 : 0;
  const report = here.json(["score", join(folder, "outputs.json"), "--dataset", join(folder, "dataset.yml")], status);
  expect(report).toMatchObject(nearly(expected));
  expect(here.json("show latest")).toEqual(report);
});

test.each(readJsonLines("test/conformance/stats.jsonl"))(
  "scipy's figures for $name",
  ({ baseline, candidate, expect: expected }) => {
    const { metrics, verdict } = compareRuns(runOf({ m: baseline }), runOf({ m: candidate }));
    expect(metrics.m).toMatchObject(nearly(expected, 8));
    expect(verdict).toBe(expected.verdict);
  },
);
