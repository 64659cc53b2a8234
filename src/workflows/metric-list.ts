import type { Dataset } from "../input/dataset.ts";
import { plain } from "../input/values.ts";
import { parseYaml } from "../input/yaml.ts";
import { configureMetric } from "../metrics/configure.ts";
import { locating } from "../model/errors.ts";
import type { Mapping } from "../model/json.ts";
import type { ConfiguredMetric } from "../model/metric.ts";

/** The metrics that the user named, as names, mappings or inline YAML; with none named, the dataset's. */
export async function resolveMetrics(
  named: readonly (string | Mapping)[] = [],
  dataset: Dataset | null = null,
): Promise<ConfiguredMetric[]> {
  if (named.length === 0)
    return (dataset?.metrics ?? []).map(({ entry, place }) => locating(place, () => configureMetric(entry)));
  return named.map((entry) => {
    const isInline = typeof entry === "string" && entry.includes(":");
    return locating(
      () => "--metric",
      () => configureMetric(isInline ? plain(parseYaml(entry, "--metric")) : entry),
    );
  });
}
