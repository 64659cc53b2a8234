import { statSync } from "node:fs";
import { join } from "node:path";
import { timeViews } from "../browser.mjs";
import { evalhist, freshDatabase, row, scratch, storeRuns, workload } from "../measure.mjs";

/** The viewer on a long history. */
export default async function* viewer() {
  const db = freshDatabase("viewer");
  const { dataset, night } = workload(200, 100);
  const runOn = (day) => ({ outputs: night(1 + (day % 100)), at: new Date(Date.UTC(2023, 0, 1 + day)).toISOString() });
  await storeRuns(
    db,
    dataset,
    Array.from({ length: 1000 }, (_, day) => runOn(day)),
  );
  evalhist(["baseline", "set", "latest~1", "--db", db]);
  for await (const [view, { seconds }] of timeViews(db, 3))
    yield row(`viewer: ${view}, 1,000 runs of 200`, seconds * 1000, "ms", 1000);
  const out = join(scratch, "report.html");
  const timed = evalhist(["view", "--out", out, "--with-text", "--db", db]);
  yield row("`view --out --with-text`, 1,000 runs of 200", statSync(out).size / 1e6, "MB", undefined, timed);
}
