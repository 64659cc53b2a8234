import type { Database } from "./database.ts";

/** The ids of a run's samples that hold `text` in their id, tags, input, ground truth, output or error. */
export function searchSamples({ sqlite }: Database, run: string, text: string): Set<string> {
  const columns = ["samples.id", "tags", "input", "expected", "outputs.output", "error"];
  const ids = sqlite
    .prepare(
      `SELECT json_group_array(samples.id) FROM runs
       CROSS JOIN results ON results.run = runs.key
       CROSS JOIN samples ON samples.key = results.sample
       LEFT JOIN outputs ON outputs.key = results.output
       WHERE runs.id = :run AND (${columns.map((column) => `${column} LIKE :pattern ESCAPE '!'`).join(" OR ")})`,
    )
    .pluck()
    .get({ run, pattern: `%${text.replace(/[%_!]/g, "!$&")}%` }) as string;
  return new Set(JSON.parse(ids));
}
