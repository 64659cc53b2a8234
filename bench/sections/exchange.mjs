import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { score } from "../../dist/workflows/score.js";
import { Workspace } from "../../dist/workflows/workspace.js";
import {
  evalhist,
  floor,
  freshDatabase,
  METRICS,
  medians,
  node,
  ratioRow,
  row,
  scratch,
  workload,
} from "../measure.mjs";

const LIBRARY = new URL("../../dist/workflows/", import.meta.url);

const importBundle = (bundle, db) =>
  node([
    "--input-type=module",
    "--eval",
    `import { importBundle } from "${LIBRARY}bundles.js"; import { Workspace } from "${LIBRARY}workspace.js";
     await Workspace.use(${JSON.stringify({ db })}, (workspace) => importBundle(workspace, ${JSON.stringify(bundle)}));`,
  ]);

/** export, import, push and pull through a folder, and prune: for one large run, and for many small ones. */
export default async function* exchange() {
  for (const [runs, samples] of [
    [1, 100_000],
    [1000, 100],
  ]) {
    const { dataset, night } = workload(samples, runs);
    const nights = Array.from({ length: runs }, (_, index) => night(index + 1));
    const db = freshDatabase("exchange");
    for (const outputs of nights)
      await Workspace.use({ db }, (workspace) => score(workspace, { outputs, dataset, metrics: METRICS }));
    const [bundle, remote, copy] = [join(scratch, "bundle"), join(scratch, "remote"), freshDatabase("copy")];
    const jobs = {
      "`export`": () => evalhist(["export", "--out", bundle, "--db", db]),
      "`import` of the bundle": () => importBundle(bundle, freshDatabase("copy")),
      "`push` to a folder": () =>
        rmSync(remote, { recursive: true, force: true }) ?? evalhist(["push", remote, "--db", db]),
      "`push` with nothing new": () => evalhist(["push", remote, "--db", db]),
      "`pull` from a folder": () => evalhist(["pull", remote, "--db", freshDatabase("copy")]),
      "`pull` with nothing new": () => evalhist(["pull", remote, "--db", copy]),
      "`prune` of everything": () => evalhist(["prune", "--keep", "0", "--yes", "--db", copy]),
    };
    const [parse, ...times] = medians(3, [() => floor(dataset, ...nights), ...Object.values(jobs)]);
    const size = runs === 1 ? "100,000 samples" : "1,000 runs of 100";
    for (const [index, job] of Object.keys(jobs).entries()) yield ratioRow(`${job}, ${size}`, times[index], parse);
    yield row(`bundle size, ${size}`, statSync(bundle).size / (runs * samples), "bytes a result");
  }
}
