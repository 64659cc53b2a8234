import { score } from "../../dist/workflows/score.js";
import { Workspace } from "../../dist/workflows/workspace.js";
import { bareNode, evalhist, freshDatabase, METRICS, medians, ratioRow, workload } from "../measure.mjs";

export default async function* startup() {
  const db = freshDatabase("startup");
  const { dataset, night } = workload(20);
  await Workspace.use({ db }, async (workspace) => {
    for (let run = 0; run < 1000; run += 1)
      await score(workspace, { outputs: night(1), dataset, metrics: METRICS, model: `model-${run % 4}` });
  });
  const [bare, version, list, listJson] = medians(15, [
    bareNode,
    () => evalhist(["--version"]),
    () => evalhist(["list", "--db", db]),
    () => evalhist(["list", "--json", "--db", db]),
  ]);
  yield ratioRow("`--version`", version, bare, 2, "bare Node");
  yield ratioRow("`list`, 1,000 runs", list, bare, 2, "bare Node");
  yield ratioRow("`list --json`, 1,000 runs", listJson, bare, 2, "bare Node");
}
