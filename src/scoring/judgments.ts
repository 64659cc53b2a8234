import type { Judgment, Panel, PanelCell, Reviewer, Snapshot } from "../model/panel.ts";

/** A spread above this between reviewers makes a check unstable. */
const STABLE_SPREAD = 1;

/** How one response compares with the audit. */
export interface Assessment extends PanelCell {
  sameConfidence: boolean;
  /** False for a claim with no valid evidence behind it. */
  supported: boolean;
}

function claimOf({ score }: Judgment): number | null {
  return typeof score === "number" && Number.isFinite(score) ? score : null;
}

/** Null when the reviewer left the check out. The check must be one that applies. */
export function assess(snapshot: Snapshot, reviewer: Reviewer, check: string): Assessment | null {
  const response = reviewer.responses.get(check);
  if (response === undefined) return null;
  const audit = snapshot.reference.get(check)!;
  const score = claimOf(response);
  const references = response.evidence_refs;
  const cited =
    Array.isArray(references) && references.length > 0 && references.every((source) => snapshot.sourceIds.has(source));
  const sameConfidence = response.confidence !== null && response.confidence === audit.confidence;
  return {
    score,
    agrees: score !== null && score === audit.score,
    cited,
    sameConfidence,
    supported: score === null || cited,
  };
}

export function hallucinatedIds(snapshot: Snapshot, reviewer: Reviewer): string[] {
  return [...reviewer.responses.keys()].filter((check) => !snapshot.knownIds.has(check));
}

/** Two reviewers made from the audit, who differ on exactly one score. The snapshot must have a check that applies. */
export function mockReviewers({ reference }: Snapshot): Reviewer[] {
  const [check, audit] = [...reference][0]!;
  const score = claimOf(audit) ?? 0;
  const dissent = { ...audit, score: score < 1 ? score + 1 : score - 1, confidence: "strong_signal" };
  return [
    { name: "mock-baseline", responses: reference },
    { name: "mock-disagreement", responses: new Map(reference).set(check, dissent) },
  ];
}

function count(assessments: readonly Assessment[], holds: (assessment: Assessment) => boolean): number {
  return assessments.filter(holds).length;
}

function rate(assessments: readonly Assessment[], holds: (assessment: Assessment) => boolean): number | null {
  return assessments.length === 0 ? null : Math.round((100 * count(assessments, holds)) / assessments.length);
}

function spread(cells: readonly (PanelCell | null)[]): number | null {
  const claims = cells.flatMap((cell) => cell?.score ?? []);
  return claims.length === 0 ? null : Math.max(...claims) - Math.min(...claims);
}

export function panelOf(
  snapshot: Snapshot,
  reviewers: readonly Reviewer[],
  about: Pick<Panel, "generated_at" | "snapshot" | "mode">,
): Panel {
  const rows = new Map(
    [...snapshot.reference.keys()].map((check) => [
      check,
      reviewers.map((reviewer) => assess(snapshot, reviewer, check)),
    ]),
  );
  const byReviewer = reviewers.map((_, at) => [...rows.values()].flatMap((row) => row[at] ?? []));
  const all = byReviewer.flat();
  const spreads = snapshot.judgmentChecks.map((id) => ({ id, spread: spread(rows.get(id) ?? []) }));
  const hallucinated = reviewers.flatMap((reviewer) => hallucinatedIds(snapshot, reviewer));
  const agrees = (assessment: Assessment): boolean => assessment.agrees;
  return {
    schema_version: "1.0",
    ...about,
    rubric_version: snapshot.rubricVersion,
    models: reviewers.map(({ name }, at) => {
      const own = byReviewer[at]!;
      return {
        name,
        sampled: own.length,
        agreement_rate: rate(own, agrees),
        disagreement: own.length - count(own, agrees),
      };
    }),
    sampled_checks: snapshot.judgmentChecks,
    metrics: {
      reviewed_responses: all.length,
      agreement_rate: rate(all, agrees),
      severity_disagreements: count(all, ({ sameConfidence }) => !sameConfidence),
      evidence_citation_rate: rate(all, ({ cited }) => cited),
      unsupported_claim_rate: rate(all, ({ supported }) => !supported),
      hallucinated_check_ids: hallucinated.length,
      unstable_checks: spreads.flatMap(({ id, spread }) =>
        spread !== null && spread > STABLE_SPREAD ? [{ id, spread }] : [],
      ),
    },
    per_check_stability: Object.fromEntries(spreads.map(({ id, spread }) => [id, spread])),
    hallucinated_ids: [...new Set(hallucinated)].sort(),
    grid: [...rows].map(([id, cells]) => ({
      id,
      audit: claimOf(snapshot.reference.get(id)!),
      reviewers: cells.map((cell) => cell && { score: cell.score, agrees: cell.agrees, cited: cell.cited }),
    })),
    notes:
      about.mode === "mock"
        ? [
            "The reviewers are mocks made from the audit. They show that a disagreement is seen, and say nothing of quality.",
          ]
        : [],
  };
}
