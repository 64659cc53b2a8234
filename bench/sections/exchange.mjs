import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { evalhist, floor, freshDatabase, medians, ratioRow, row, scratch, storeRuns, workload } from "../measure.mjs";

const [RUNS, SAMPLES] = [1000, 100];

/** export, import, push and pull through a folder, and prune, for many small runs. */
export default async function* exchange() {
  const { dataset, night } = workload(SAMPLES, RUNS);
  const nights = Array.from({ length: RUNS }, (_, index) => night(index + 1));
  const db = freshDatabase("exchange");
  await storeRuns(
    db,
    dataset,
    nights.map((outputs) => ({ outputs })),
  );
  const [bundle, remote, copy] = [join(scratch, "bundle"), join(scratch, "remote"), freshDatabase("copy")];
  const jobs = {
    "`export`": () => evalhist(["export", "--out", bundle, "--db", db]),
    "`import` of the bundle": () => evalhist(["import", bundle, "--db", freshDatabase("copy")]),
    "`push` to a folder": () =>
      rmSync(remote, { recursive: true, force: true }) ?? evalhist(["push", remote, "--db", db]),
    "`push` with nothing new": () => evalhist(["push", remote, "--db", db]),
    "`pull` from a folder": () => evalhist(["pull", remote, "--db", freshDatabase("copy")]),
    "`pull` with nothing new": () => evalhist(["pull", remote, "--db", copy]),
    "`prune` of everything": () => evalhist(["prune", "--keep", "0", "--yes", "--db", copy]),
  };
  const [parse, ...times] = medians(3, [() => floor(dataset, ...nights), ...Object.values(jobs)]);
  for (const [index, job] of Object.keys(jobs).entries())
    yield ratioRow(`${job}, 1,000 runs of 100`, times[index], parse);
  yield row("bundle size, 1,000 runs of 100", statSync(bundle).size / (RUNS * SAMPLES), "bytes a result");
}
