import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "./support/project.ts";

const BAKERY = join(ROOT, "fixtures/bakery-audit");
const panel = (folder, ...flags) => ["score", "--snapshot", folder, ...flags];
const snapshot = {
  "s/rubric.json": JSON.stringify({ items: [{ id: "A", evaluation: "model_judgment" }] }),
  "s/audit.filled.json": JSON.stringify({
    checks: { A: { applicable: true, score: 0, confidence: "verified", evidence: "private words" } },
  }),
};

test.each(["judgments-01", "judgments-02", "judgments-03"])("%s, with its responses and with the mock", (name) => {
  const folder = join(ROOT, "test/judgments", name);
  const expected = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));
  const here = project();
  expect(here.json(panel(folder, "--responses", join(folder, "responses.json")))).toMatchObject(expected.responses);
  const mock = here.json(panel(folder, "--mock"));
  expect(mock).toMatchObject(expected.mock);
  expect(mock.runs.map(({ suite }) => suite)).toEqual([`${name}.mock`, `${name}.mock`]);
});

test("each reviewer is a run, and goes from baseline set to a failing check", () => {
  const here = project();
  const { runs, ...result } = here.json(panel(BAKERY, "--responses", join(BAKERY, "monday.json")));
  expect(runs).toMatchObject([
    { suite: "bakery-audit", model: "model-a", overall: 1 },
    {
      model: "model-b",
      figures: { hallucinated_ids: 1 },
      metrics: { agreement: { mean: 0.8, skipped: 1 }, claim_supported: { mean: 0.8 } },
    },
  ]);
  expect(here.json("show model-b").panel).toEqual(result);
  expect(here.run("show model-a").stdout).toMatch(/recommended-or-mentioned +2 +2 +4 ≠ +2/);
  here.json("baseline set --all");
  expect(here.run(panel(BAKERY, "--responses", join(BAKERY, "tuesday.json"), "--check")).status).toBe(1);
  expect(here.json("check", 1).metrics.agreement.worse).toBe(2);
  expect(here.json("check --model model-b").verdict).toBe("ok");
});

test("a repeated name gets a number, and the result holds no evidence text", () => {
  const reviewer = {
    name: "r",
    checks: { A: { score: 0, evidence_refs: ["private words"], reasoning: "private words" } },
  };
  const here = project({ ...snapshot, "r.json": JSON.stringify({ models: [reviewer, reviewer] }) });
  expect(here.run(panel("s", "--responses", "r.json", "--out", "new/folder/result.json")).status).toBe(0);
  const written = readFileSync(here.path("new/folder/result.json"), "utf8");
  expect(JSON.parse(written)).toMatchObject({ snapshot: "s", runs: [{ model: "r" }, { model: "r-2" }] });
  expect(written).not.toContain("private");
});

test("an audit in which nothing applies gives null rates, not zeros", () => {
  const here = project({ ...snapshot, "s/audit.filled.json": "{}", "r.json": '{"models": [{}]}' });
  expect(here.json(panel("s", "--responses", "r.json")).metrics.agreement_rate).toBeNull();
  expect(here.json("show").overall).toBeNull();
});

test.each([
  ["", {}, /either --responses FILE or --mock/],
  ["--mock --responses r.json", {}, /either --responses FILE or --mock/],
  ["--mock --rubric gone.json", {}, /gone\.json: there is no such file/],
  ["--mock", { "s/rubric.json": "{}" }, /rubric\.json.*"items" is missing/],
  ["--mock", { "s/audit.filled.json": "{}" }, /audit\.filled\.json: no judgment check applies/],
  ["--responses r.json", { "r.json": '{"models": []}' }, /r\.json.*List at least one reviewer/],
  ["--responses r.json", { "r.json": '{"models": [\n{"checks": {"A": 3}}]}' }, /r\.json:2: .*checks\.A" cannot be 3/],
  ["--responses r.json", { "r.json": '{"models": [' }, /r\.json:1: the JSON ends/],
])("score --snapshot s %s is refused (%#)", (flags, files, message) => {
  const here = project({ ...snapshot, ...files });
  expect(here.refusal(`score --snapshot s ${flags}`.trim())).toMatch(message);
  expect(existsSync(here.db)).toBe(false);
});
