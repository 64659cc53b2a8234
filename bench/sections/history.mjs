import { score } from "../../dist/workflows/score.js";
import { Workspace } from "../../dist/workflows/workspace.js";
import { bareNode, evalhist, freshDatabase, METRICS, medians, ratioRow, workload } from "../measure.mjs";

const NIGHTS = 365;

/** history, blame and flaky on a year of nightly runs. */
export default async function* history() {
  const db = freshDatabase("history");
  const { dataset, night } = workload(1000, NIGHTS);
  for (let number = 1; number <= NIGHTS; number += 1) {
    const at = new Date(Date.UTC(2025, 0, number)).toISOString();
    await Workspace.use({ db }, (workspace) =>
      score(workspace, { outputs: night(number), dataset, metrics: METRICS, at }),
    );
  }
  const commands = ["history", "history --sample s7", "blame", "blame s7", "flaky"];
  const [bare, ...timings] = medians(9, [
    bareNode,
    ...commands.map((command) => () => evalhist([...command.split(" "), "--db", db])),
  ]);
  for (const [at, command] of commands.entries())
    yield ratioRow(`\`${command}\`, ${NIGHTS} nights x 1,000`, timings[at], bare, 5, "bare Node");
}
