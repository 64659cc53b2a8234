import type { Command } from "commander";
import type { HistoryRequest } from "../workflows/history.ts";
import { addFilterFlags, addReportFlags, withExample } from "./flags.ts";
import { report } from "./run-command.ts";

export function addHistory(program: Command): void {
  const command = program
    .command("history")
    .description("chart each metric over time, and name lasting shifts")
    .option("--metric <name>", "only this metric or figure")
    .option("--sample <id>", "one sample's outputs and scores over time")
    .option("--since <time>", "only runs since a time or an age, such as 2027-01-31 or 90d");
  withExample(
    addReportFlags(addFilterFlags(command)),
    "history --model gpt-4o --since 90d",
    "history --sample refund-policy",
  ).action((flags: HistoryRequest & { sample?: string }) =>
    report(command, async (workspace) => {
      const [{ history, sampleHistory }, { historyRows, sampleHistoryRows }] = await Promise.all([
        import("../workflows/history.ts"),
        import("../render/history-rows.ts"),
      ]);
      if (flags.sample !== undefined) {
        const result = sampleHistory(workspace, flags.sample, flags);
        return {
          json: result,
          table: async (screen) => (await import("../render/sample-history.ts")).renderSampleHistory(result, screen),
          rows: (withText) => sampleHistoryRows(result, withText),
        };
      }
      const result = history(workspace, flags);
      return {
        json: result,
        table: async (screen) => (await import("../render/history.ts")).renderHistory(result.series, screen),
        rows: () => historyRows(result.series),
        async markdown() {
          const [{ asCodeBlock }, { renderHistory }] = await Promise.all([
            import("../render/markdown.ts"),
            import("../render/history.ts"),
          ]);
          return asCodeBlock((screen) => renderHistory(result.series, screen));
        },
      };
    }),
  );
}
