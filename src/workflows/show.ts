import type { Report, SampleFilter } from "../model/report.ts";
import type { RunFilter } from "../model/run.ts";
import { reportOf } from "../scoring/report.ts";
import { RunOpener } from "./run-opener.ts";
import type { Workspace } from "./workspace.ts";

/** A stored run's report: the same as scoring it gave. */
export function showRun(workspace: Workspace, name: string, request: RunFilter & SampleFilter = {}): Report {
  return reportOf(new RunOpener(workspace).open(name, request), request);
}
