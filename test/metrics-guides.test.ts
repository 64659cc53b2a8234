import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "./support/project.ts";

const block = (page, language) =>
  new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "ms").exec(readFileSync(join(ROOT, "docs", page), "utf8"))[1];

test.each([
  ["graph", ["overdue-total", "refund-window"]],
  ["retrieval", ["late-delivery", "return-parcel"]],
  ["judgments", ["cited-or-listed", "local-or-generic-sources"]],
])("the steps that init prints for the %s example go from score to a failing check", (example, broken) => {
  const here = project();
  const steps = [...here.run(`init --example ${example}`).stdout.matchAll(/^ {2}evalhist (.*)/gm)].map(
    ([, step]) => step,
  );
  expect(steps.slice(0, -1).map((step) => here.run(step).status)).toEqual([0, 0]);
  const { comparison, comparisons = [comparison] } = here.json(steps.at(-1), 1);
  expect(comparisons[0].samples.regressed.map(({ id }) => id).sort()).toEqual(broken);
});

test("a graph's overall weighs the metrics that scored it", () => {
  const fixture = (name) => join(ROOT, "fixtures/graph", name);
  const { samples } = project().json(["score", fixture("tuesday.jsonl"), "--dataset", fixture("golden.yml")]);
  // Grounding, with weight 2, and the sources score 0; calibration 0.96; four others 1.
  expect(samples[1]).toMatchObject({ skipped: ["calc"], overall: expect.closeTo(4.96 / 8, 9) });
});

test("the example of trajectories.md meets all its metrics", () => {
  const here = project({
    "golden.yml": block("trajectories.md", "yaml"),
    "run.json": block("trajectories.md", "json"),
  });
  const { metrics } = here.json("score run.json --dataset golden.yml");
  expect(Object.values(metrics).map(({ mean }) => mean)).toEqual([1, 1, 1, 1, 1]);
});
