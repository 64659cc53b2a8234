import type { BaselineConflict } from "../../model/exchange.ts";
import type { RunFilter } from "../../model/run.ts";
import { baselineConflicts, conflictError } from "../../store/baselines.ts";
import type { Workspace } from "../workspace.ts";

/** For a command that can go on while a baseline is in conflict. */
export function warnOfConflicts(workspace: Workspace, filter: RunFilter): BaselineConflict[] {
  const database = workspace.existing();
  const conflicts = database === null ? [] : baselineConflicts(database, filter);
  for (const conflict of conflicts) workspace.warn(`warning: ${conflictError(conflict).message}`);
  return conflicts;
}
