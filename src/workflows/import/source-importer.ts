import { statsOf } from "../../importers/survey.ts";
import { InputError } from "../../model/errors.ts";
import type { Scope } from "../../model/import.ts";
import type { Run, RunSummary } from "../../model/run.ts";
import { ImportLog } from "../../store/imports.ts";
import { KeyMemory } from "../../store/key-memory.ts";
import { saveRun } from "../../store/save-run.ts";
import { Spool } from "../../store/spool.ts";
import { doubtsAbout } from "../doubts.ts";
import type { Workspace } from "../workspace.ts";
import { buildRun, type NamedDraft, nameDrafts, scoringKey, sourceKey } from "./build-runs.ts";
import type { Plan } from "./plan.ts";
import { readSource, type Source } from "./read-source.ts";
import { type Succession, successionOf } from "./succession.ts";

/** The garbage of earlier nights must not send a small one to a temporary file. */
const SMALL_BYTES = 16 * 1024 ** 2;

export interface SourceOutcome {
  imported: RunSummary[];
  /** Of all the source's runs, new or not, but for those that were removed. */
  scopes: Scope[];
}

/** Imports one source after another. Each is stored whole or not at all. */
export class SourceImporter {
  private readonly scoring: string;
  /** What a dry run would have stored by now. */
  private readonly rehearsed = new Set<string>();
  private readonly memory: KeyMemory | undefined;
  private openLog: ImportLog | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly plan: Plan,
  ) {
    this.scoring = scoringKey(plan);
    this.memory = plan.samples === null ? undefined : new KeyMemory();
  }

  async import(source: Source): Promise<SourceOutcome> {
    // A file that holds whole stored runs, with ids of their own, branches off here.
    const names = this.plan.namesIn(source[0].path);
    const key = sourceKey(source, names, this.plan);
    const known = this.log?.runsFrom(key) ?? [];
    if (known.length > 0 && !known.some(({ run }) => this.isWanted(run)))
      return { imported: [], scopes: known.filter(({ run }) => !this.isRemoved(run)) };
    const reading = new AbortController();
    const spools: Spool[] = [];
    try {
      const drafts = nameDrafts(
        await readSource(source, this.plan, reading.signal),
        source,
        names,
        this.plan,
        this.scoring,
      );
      const runs = new Map<NamedDraft, Run>();
      for (const named of drafts.filter(({ id }) => this.isWanted(id))) {
        spools.push(new Spool(source[0].size < SMALL_BYTES ? Number.POSITIVE_INFINITY : undefined));
        runs.set(named, await buildRun(named, this.plan, spools.at(-1)!));
      }
      source.forEach(checkUnchanged);
      const imported = this.plan.request.dryRun ? this.rehearse(runs) : this.store(key, drafts, runs);
      for (const run of imported) this.warnOf(run, source);
      return {
        imported: imported.map(({ summary }) => summary),
        scopes: drafts.filter(({ id }) => !this.isRemoved(id)),
      };
    } finally {
      reading.abort();
      for (const spool of spools) spool.close();
    }
  }

  private get log(): ImportLog | undefined {
    const database = this.workspace.existing();
    if (database !== null) this.openLog ??= new ImportLog(database);
    return this.openLog;
  }

  private isRemoved(id: string): boolean {
    return this.log?.presenceOf(id) === "removed";
  }

  private isWanted(id: string): boolean {
    const presence = this.log?.presenceOf(id) ?? "absent";
    return (
      !this.rehearsed.has(id) && (presence === "absent" || (presence === "removed" && !!this.plan.request.restore))
    );
  }

  /** The run to store, if any, and the id that stands for it afterwards. */
  private settle({ id, stated, origin }: NamedDraft, run: Run | undefined): { fresh?: Run; id: string } {
    if (run === undefined || !this.isWanted(id)) return { id };
    const { log } = this;
    const succession: Succession =
      stated === undefined || log === undefined ? { supersedes: null } : successionOf(run, origin, log);
    if ("within" in succession) return { id: succession.within };
    return { id, fresh: { ...run, summary: { ...run.summary, ...succession } } };
  }

  private rehearse(runs: ReadonlyMap<NamedDraft, Run>): Run[] {
    const fresh = [...runs].flatMap(([named, run]) => this.settle(named, run).fresh ?? []);
    for (const { summary } of fresh) this.rehearsed.add(summary.id);
    return fresh;
  }

  /** Decides again under the write lock, since another import may have been at the same file. */
  private store(key: string, drafts: readonly NamedDraft[], runs: ReadonlyMap<NamedDraft, Run>): Run[] {
    const database = this.workspace.writable();
    const log = this.log!;
    return database.write(() => {
      const settled = drafts.map((named) => ({ named, ...this.settle(named, runs.get(named)) }));
      const fresh = settled.flatMap((outcome) => outcome.fresh ?? []);
      for (const run of fresh) {
        saveRun(database, run, this.memory);
        if (this.plan.request.restore) log.forgetRemoval(run.summary.id);
      }
      log.record(
        key,
        settled.map(({ id, named: { origin, suite, model } }) => ({ run: id, origin, suite, model })),
      );
      return fresh;
    });
  }

  private warnOf(run: Run, [{ path }]: Source): void {
    for (const doubt of doubtsAbout(run, path, this.plan.fields))
      this.workspace.warn(doubt.startsWith(path) ? doubt : `${path}: ${doubt}`);
  }
}

/** A run's id is made from the bytes that were surveyed, so those must be the ones that were read. */
function checkUnchanged({ path, stats }: Source[0]): void {
  const { size, mtimeMs } = statsOf(path);
  if (size !== stats.size || mtimeMs !== stats.mtimeMs)
    throw new InputError(path, "it changed while it was read", "Import it again once it is written.");
}
