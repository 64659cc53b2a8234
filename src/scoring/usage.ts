import type { UsageTotals } from "../model/run.ts";
import { type Case, USAGE_FIELDS, type Usage } from "../model/sample.ts";
import { Sum } from "./sum.ts";

/** Adds up the latency, cost and tokens that outputs report. */
export class UsageCounter {
  private readonly sums: Record<keyof Usage, Sum> = {
    latency_ms: new Sum(),
    cost_usd: new Sum(),
    prompt_tokens: new Sum(),
    completion_tokens: new Sum(),
  };
  private readonly tokens = new Sum();
  private observations = 0;
  private slowest: number | null = null;

  add(cases: readonly Case[]): void {
    for (const { outputs } of cases) {
      for (const { usage } of outputs) if (usage !== null) this.observe(usage);
    }
  }

  private observe(usage: Usage): void {
    this.observations += 1;
    for (const field of USAGE_FIELDS) if (usage[field] !== null) this.sums[field].add(usage[field]);
    const { latency_ms, prompt_tokens, completion_tokens } = usage;
    if (prompt_tokens !== null || completion_tokens !== null) {
      this.tokens.add((prompt_tokens ?? 0) + (completion_tokens ?? 0));
    }
    if (latency_ms !== null) this.slowest = Math.max(this.slowest ?? 0, latency_ms);
  }

  totals(): UsageTotals {
    const { latency_ms, cost_usd, prompt_tokens, completion_tokens } = this.sums;
    return {
      observations: this.observations,
      prompt_tokens: prompt_tokens.total,
      completion_tokens: completion_tokens.total,
      total_tokens: this.tokens.total,
      cost_usd: cost_usd.total,
      reported: {
        prompt_tokens: prompt_tokens.count,
        completion_tokens: completion_tokens.count,
        total_tokens: this.tokens.count,
        cost_usd: cost_usd.count,
        latency_ms: latency_ms.count,
      },
      latency_ms: { count: latency_ms.count, total: latency_ms.total, mean: latency_ms.mean, max: this.slowest },
    };
  }
}
