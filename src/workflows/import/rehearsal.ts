import { SAVED } from "../../model/metric.ts";
import type { Run, RunSummary } from "../../model/run.ts";
import type { Case } from "../../model/sample.ts";
import type { Spool } from "../../store/spool.ts";
import type { Contemporary } from "./succession.ts";

const nightOf = ({ suite, created_at }: RunSummary): string => `${created_at} ${suite}`;

/** What a dry run would have stored by now, for later files to be held against. */
export class Rehearsal {
  readonly ids = new Set<string>();
  private readonly nights = new Map<string, Contemporary[]>();
  private readonly superseded = new Set<string | null>();
  private readonly origins = new Map<string, string[]>();
  private spooled = 0;

  /** `spool` keeps the runs' text, since each one's own is closed with its file. */
  constructor(private readonly spool: Spool) {}

  /** `origins` are those of the run that it supersedes. */
  add({ summary, context, table, cases }: Run, origins: string[]): void {
    const { spool, spooled: start } = this;
    for (const batch of cases.batches()) spool.add(batch);
    const end = start + table.ids.length;
    this.spooled = end;
    function* batches(): Generator<Case[]> {
      for (let index = start; index < end; index += 1) yield [spool.at(index)];
    }
    const columns = table.columns.filter(({ metric }) => metric.type === SAVED);
    const { id, model, supersedes } = summary;
    const load: Contemporary["load"] = () => ({ summary, context, table: { columns }, cases: { batches } });
    this.nights.set(nightOf(summary), [...(this.nights.get(nightOf(summary)) ?? []), { id, model, origins, load }]);
    this.ids.add(id);
    this.superseded.add(supersedes);
  }

  addOrigin(id: string, origin: string): void {
    this.origins.set(id, [...(this.origins.get(id) ?? []), origin]);
  }

  /** The contemporaries of a run as they would be by now, given those that are stored. */
  contemporaries(summary: RunSummary, stored: readonly Contemporary[]): Contemporary[] {
    return [...stored, ...(this.nights.get(nightOf(summary)) ?? [])]
      .filter(({ id }) => !this.superseded.has(id))
      .map((run) => ({ ...run, origins: [...run.origins, ...(this.origins.get(run.id) ?? [])] }));
  }
}
