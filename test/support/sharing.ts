import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { everyRun } from "../../src/store/holdings.ts";
import { baselineHistory } from "../../src/workflows/gate/baselines.ts";
import { score } from "../../src/workflows/score/score.ts";
import { showRun } from "../../src/workflows/show.ts";
import { Workspace } from "../../src/workflows/workspace.ts";
import { jsonLines } from "./project.ts";

/** Every piece of text in it holds the word "secret", and nothing else does. */
export const PRIVATE_RECORDS = [
  { id: "a", input: "secret in", expected: "secret 1", output: "secret 1", tags: ["x"], metadata: { note: "secret" } },
  { id: "b", input: { q: "secret" }, expected: "secret 2", output: "secret 3", trajectory: [{ tool: "secret" }] },
  { id: "c", input: "secret c", expected: "secret 4", error: "secret crash" },
  { id: "d", input: "secret d", output: "secret skip", latency_ms: 12 },
];

export const night = (size, seed = 0) =>
  Array.from({ length: size }, (_, id) => ({
    id: `s${id}`,
    input: `question ${id} ${"word ".repeat(20)}`,
    expected: `answer ${id}`,
    output: `answer ${id % 10 === 0 ? `of night ${seed}.` : id}`,
  }));

export const using = (here, work) => Workspace.use({ db: here.db }, work);

/** Scores without starting a process, and returns the run's summary. */
export function scored(here, records, request = {}) {
  here.write("scored.jsonl", jsonLines(records));
  const outputs = here.path("scored.jsonl");
  return using(here, async (workspace) => (await score(workspace, { outputs, ...request })).report.run);
}

/** All that a database can tell: each run's whole report, and the log of baselines. */
export function everything(here) {
  return using(here, (workspace) => {
    const reports = everyRun(workspace.required()).map(({ id }) => showRun(workspace, id));
    const runs = reports.map((report) => ({ ...report, samples: [...report.samples] }));
    return JSON.parse(JSON.stringify({ runs, baselines: baselineHistory(workspace) }));
  });
}

export const objectsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".gz"))
    .sort();

export const objectText = (folder, key) => gunzipSync(readFileSync(join(folder, key))).toString();
