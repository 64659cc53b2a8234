import { bareNode, evalhist, freshDatabase, medians, ratioRow, storeRuns, workload } from "../measure.mjs";

export default async function* startup() {
  const db = freshDatabase("startup");
  const { dataset, night } = workload(20);
  await storeRuns(
    db,
    dataset,
    Array.from({ length: 1000 }, (_, run) => ({ outputs: night(1), model: `model-${run % 4}` })),
  );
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
