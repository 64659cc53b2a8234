import { linkSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  bareNode,
  evalhist,
  floor,
  freshDatabase,
  medians,
  metricFlags,
  ratioRow,
  scratch,
  workload,
} from "../measure.mjs";

const NIGHTS = 365;

/** A year of nights: importing it, importing it again, and asking about it. */
export default function* nights() {
  const { dataset, night } = workload(1000, NIGHTS);
  const folder = join(scratch, "nightly");
  const files = Array.from({ length: NIGHTS }, (_, index) => {
    const file = join(folder, new Date(Date.UTC(2025, 0, 1 + index)).toISOString().slice(0, 10), "bot.jsonl");
    mkdirSync(dirname(file), { recursive: true });
    linkSync(night(index + 1), file);
    return file;
  });
  const db = freshDatabase("nights");
  const year = () =>
    evalhist(["import", folder, "--dataset", dataset, "--pattern", "{date}/{model}.jsonl", "--db", db, ...metricFlags]);
  const [parse, first, again] = medians(3, [
    () => floor(dataset, ...files),
    () => freshDatabase("nights") && year(),
    year,
  ]);
  yield ratioRow("`import`, 365 nights x 1,000", first, parse, 6);
  yield ratioRow("`import`, the same again", again, parse, 1.5);
  const commands = ["history", "history --sample s7", "blame", "blame s7", "flaky"];
  const [bare, ...timings] = medians(9, [
    bareNode,
    ...commands.map((command) => () => evalhist([...command.split(" "), "--db", db])),
  ]);
  for (const [at, command] of commands.entries())
    yield ratioRow(`\`${command}\` on those`, timings[at], bare, 5, "bare Node");
}
