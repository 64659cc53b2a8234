import type { ListedRun, RunFilter } from "../model/run.ts";
import { parseSince } from "../model/time.ts";
import { currentBaselines } from "../store/baselines.ts";
import { findRuns } from "../store/summaries.ts";
import type { Workspace } from "./workspace.ts";

export interface ListRequest extends RunFilter {
  /** A time, or an age such as `7d`. */
  since?: string;
  limit?: number;
}

/** Stored runs, the newest first. */
export function listRuns(workspace: Workspace, request: ListRequest = {}): ListedRun[] {
  const since = request.since === undefined ? undefined : parseSince(request.since, "--since");
  const database = workspace.existing();
  if (database === null) return [];
  const baselines = new Set(currentBaselines(database).map(({ run }) => run));
  return findRuns(database, { ...request, since }).map((run) =>
    Object.assign(run, { is_baseline: baselines.has(run.id) }),
  );
}
