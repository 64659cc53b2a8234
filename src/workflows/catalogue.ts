import * as z from "zod";
import { BUILT_INS, CORE_BUNDLE } from "../metrics/built-ins.ts";
import { CORE, DEFAULT_PASS, metricNamed } from "../metrics/configure.ts";
import type { CatalogueEntry } from "../model/catalogue.ts";

/** Every built-in metric, or those that `name` stands for. */
export function metricCatalogue(name?: string): CatalogueEntry[] {
  const metrics = name === undefined ? BUILT_INS : (name === CORE ? CORE_BUNDLE : [name]).map(metricNamed);
  return metrics.map(({ name, group, description, rules, pass = DEFAULT_PASS, options }) => ({
    name,
    group,
    description,
    rules,
    pass,
    options: Object.entries(options.shape).map(([name, schema]) => ({
      name,
      description: z.globalRegistry.get(schema)?.description ?? "",
      default: z.safeParse(schema, undefined).data ?? null,
    })),
  }));
}
