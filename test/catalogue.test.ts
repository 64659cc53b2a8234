import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { load } from "js-yaml";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { project, ROOT } from "./support/project.ts";

test("docs/metrics.md is what the metric objects say (npm run docs:metrics renews it)", () => {
  expect(readFileSync(join(ROOT, "docs/metrics.md"), "utf8")).toBe(project().run("metrics --format markdown").stdout);
});

test("metrics lists every metric with described options, and explains one", () => {
  const here = project();
  const entries = here.json("metrics");
  expect(entries.flatMap(({ options }) => options).filter(({ description }) => description === "")).toEqual([]);
  expect(entries.find(({ name }) => name === "approval-gated").pass).toBe(1);
  expect(here.run("metrics numeric-match").stdout).toMatch(/tolerance +The largest.*Default: `0`/);
  expect(here.refusal("metrics saved")).toContain("{type: saved, name:");
  expect(here.refusal("metrics rouge")).toContain('Did you mean "rouge-l"?');
});

test("core stands for four metrics, which score a folder of states with no dataset", () => {
  const state = { artifacts: [{ id: "a", type: "Answer", data: { text: "hi" } }] };
  const { metrics, overall } = project({ "states/one.json": JSON.stringify(state) }).json("score states --metric core");
  expect(Object.keys(metrics)).toEqual([
    "answer_present",
    "provenance_grounded",
    "evidence_quality",
    "claim_verification",
  ]);
  expect(overall).toBe(0.5);
});

test("the dataset schema accepts every dataset in the repository, and rejects slips", () => {
  const accepts = new Ajv({ strict: false }).compile(JSON.parse(project().run("schema").stdout));
  const datasets = globSync(["fixtures/**/golden.yml", "test/conformance/*/dataset.yml"], { cwd: ROOT });
  expect(datasets.length).toBeGreaterThan(4);
  expect(datasets.filter((path) => !accepts(load(readFileSync(join(ROOT, path), "utf8"))))).toEqual([]);
  const samples = [{ id: 1 }];
  expect(
    accepts({
      samples,
      metrics: ["./own.ts", { type: "saved", name: "x", range: [1, 5] }],
      gate: { min: { overall: 1 }, ignore: [7] },
    }),
  ).toBe(true);
  const slips = [
    { metrics: ["rouge"] },
    { metrics: [{ type: "contains", trimm: true }] },
    { gate: { tolerance: "0" } },
    { gate: { strikt: true } },
    { samples: [{}] },
  ];
  expect(slips.filter((slip) => accepts({ samples, ...slip }))).toEqual([]);
});
