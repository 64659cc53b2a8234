/** One verdict on a check: the audit's, or a reviewer's. Real files hold anything in these fields. */
export interface Judgment {
  score: unknown;
  confidence: unknown;
  evidence_refs: unknown;
}

/** A rubric and the audit that was filled in against it. */
export interface Snapshot {
  rubricVersion: unknown;
  /** The checks that need judgment, in rubric order. */
  judgmentChecks: string[];
  knownIds: ReadonlySet<string>;
  sourceIds: ReadonlySet<unknown>;
  /** The audit's verdict on each judgment check that applies, in rubric order. */
  reference: ReadonlyMap<string, Judgment>;
}

export interface Reviewer {
  name: string;
  responses: ReadonlyMap<string, Judgment>;
}

export interface PanelCell {
  /** Null when the reviewer made no claim. */
  score: number | null;
  agrees: boolean;
  cited: boolean;
}

/** One applicable check, and what each reviewer said of it; null where one left it out. */
export interface PanelRow {
  id: string;
  audit: number | null;
  reviewers: (PanelCell | null)[];
}

/** How far reviewers agree with an audit and with each other. It holds ids, names and numbers, never evidence. */
export type Panel = {
  schema_version: "1.0";
  generated_at: string;
  snapshot: string;
  rubric_version: unknown;
  mode: "mock" | "pre_collected";
  /** Rates are whole percentages, and null when nothing was compared. */
  models: { name: string; sampled: number; agreement_rate: number | null; disagreement: number }[];
  sampled_checks: string[];
  metrics: {
    reviewed_responses: number;
    agreement_rate: number | null;
    severity_disagreements: number;
    evidence_citation_rate: number | null;
    unsupported_claim_rate: number | null;
    hallucinated_check_ids: number;
    unstable_checks: { id: string; spread: number }[];
  };
  per_check_stability: Record<string, number | null>;
  hallucinated_ids: string[];
  grid: PanelRow[];
  notes: string[];
};
