import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "./support/project.ts";

const block = (page, language) =>
  new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "ms").exec(readFileSync(join(ROOT, "docs", page), "utf8"))[1];

test.each([
  ["graphs.md", ["overdue-total", "refund-window"]],
  ["retrieval.md", ["late-delivery", "return-parcel"]],
])("the commands of %s go from score to a failing check", (page, broken) => {
  const here = project();
  cpSync(join(ROOT, "fixtures"), here.path("fixtures"), { recursive: true });
  const commands = block(page, "sh").trim().replaceAll("evalhist ", "").split("\n");
  expect(commands.map((command) => here.run(command).status)).toEqual([0, 0, 0, 1]);
  const { verdict, samples } = here.json("check", 1);
  expect(verdict).toBe("regressed");
  expect(samples.regressed.map(({ id }) => id).sort()).toEqual(broken);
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
    "run.jsonl": [JSON.parse(block("trajectories.md", "json"))],
  });
  const { metrics } = here.json("score run.jsonl --dataset golden.yml");
  expect(Object.values(metrics).map(({ mean }) => mean)).toEqual([1, 1, 1, 1, 1]);
});
