import type { MetricFacts } from "./metric.ts";

export interface OptionEntry {
  name: string;
  description: string;
  /** Null when it has none. */
  default: unknown;
}

/** A built-in metric, as it is shown to users. */
export interface CatalogueEntry extends Omit<MetricFacts, "options" | "pass"> {
  pass: number;
  options: OptionEntry[];
}
