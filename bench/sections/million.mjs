import { evalhist, freshDatabase, medians, metricFlags, ratioRow, row, workload } from "../measure.mjs";

export default function* million() {
  const score = ({ dataset, night }) =>
    evalhist(["score", night(1), "--dataset", dataset, "--db", freshDatabase("million"), ...metricFlags]);
  const [tenth, whole] = medians(5, [() => score(workload(100_000)), () => score(workload(1_000_000, 1))]);
  yield ratioRow("`score`, 1,000,000 samples", whole, tenth, 12, "100,000");
  yield row("`score`, 1,000,000 samples, peak memory", whole.megabytes, "MB", 600);
}
