import { InputError } from "../../model/errors.ts";
import type { Scope, ScopeCheck } from "../../model/import.ts";
import { currentBaselines } from "../../store/baselines.ts";
import { checkRun, type GateRequest } from "../check.ts";
import type { Workspace } from "../workspace.ts";

/** Gates the newest run of each scope. One that cannot be checked does not pass, and does not stop the others. */
export function checkScopes(workspace: Workspace, scopes: readonly Scope[], request: GateRequest): ScopeCheck[] {
  const distinct = new Map(scopes.map(({ suite, model }) => [JSON.stringify([suite, model]), { suite, model }]));
  return [...distinct.keys()].sort().map((key) => checkScope(workspace, distinct.get(key)!, request));
}

function checkScope(workspace: Workspace, scope: Scope, { baseline, maxAge, gate }: GateRequest): ScopeCheck {
  try {
    // `check` would borrow another model's baseline, which nobody is there to notice at night.
    if ((baseline ?? "baseline") === "baseline" && currentBaselines(workspace.required(), scope).length === 0)
      throw new InputError(null, "it has no baseline of its own", 'Set one with "evalhist baseline set RUN".');
    const { comparison } = checkRun(workspace, { ...scope, baseline, maxAge, gate });
    return { ...scope, passed: comparison.passed, comparison, error: null };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...scope, passed: false, comparison: null, error: error.message };
  }
}
