import type { Report, SampleFilter } from "../model/report.ts";
import type { RunFilter } from "../model/run.ts";
import { reportOf } from "../scoring/report.ts";
import { RunLoader } from "../store/load-run.ts";
import { resolveRun } from "./run-names.ts";
import type { Workspace } from "./workspace.ts";

/** A stored run's report: the same as scoring it gave. */
export function showRun(workspace: Workspace, name: string, request: RunFilter & SampleFilter = {}): Report {
  const database = workspace.required();
  return reportOf(new RunLoader(database).load(resolveRun(database, name, request)), request);
}
