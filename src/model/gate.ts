export interface GateSettings {
  /** Also fail when the verdict is inconclusive. */
  strict: boolean;
  /** Fail when samples broke and next to nothing improved. */
  tripwire: boolean;
  /** A drop in a mean that is always accepted. */
  tolerance: number;
  /** The metrics to gate; null gates all of them. */
  metrics: string[] | null;
  /** A floor for a metric's mean, or for `overall`. */
  min: Record<string, number>;
  /** Ids of quarantined samples: shown, but not gated. */
  ignore: string[];
  max_unscored: number;
  allow_dataset_changes: boolean;
}

const DEFAULT_GATE: GateSettings = {
  strict: false,
  tripwire: true,
  tolerance: 0,
  metrics: null,
  min: {},
  ignore: [],
  max_unscored: 0,
  allow_dataset_changes: false,
};

/** A run's own settings over the defaults, and the caller's over both. Floors are overridden one by one. */
export function gateSettings(stored: Partial<GateSettings>, overrides: Partial<GateSettings> = {}): GateSettings {
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  return { ...DEFAULT_GATE, ...stored, ...given, min: { ...stored.min, ...overrides.min } };
}
