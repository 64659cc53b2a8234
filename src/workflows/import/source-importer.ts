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
import type { PathNames } from "./path-names.ts";
import type { Plan } from "./plan.ts";
import { readSource, type Source } from "./read-source.ts";
import { type Succession, successionOf } from "./succession.ts";

/** The garbage of earlier nights must not send a small one to a temporary file. */
const SMALL_BYTES = 16 * 1024 ** 2;
/** Small nights share a commit, which otherwise writes more than they hold. Slow work is committed at once. */
const COMMIT_AFTER = { bytes: 2 * 1024 ** 2, milliseconds: 500 };

/** A source that is read and scored. `runs` has those that were not stored when it was read. */
interface Scored {
  source: Source;
  key: string;
  drafts: NamedDraft[];
  runs: Map<NamedDraft, Run>;
  spools: Spool[];
}

/** Imports one source after another. Each is stored whole or not at all. */
export class SourceImporter {
  readonly imported: RunSummary[] = [];
  readonly unchanged: string[] = [];
  /** Of all the sources' runs, new or not, but for those that were removed. */
  readonly scopes: Scope[] = [];
  private waiting: Scored[] = [];
  private lastCommit = Date.now();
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

  /** Call `commit` after the last one. */
  async import(source: Source): Promise<void> {
    const names = this.plan.namesIn(source[0].path);
    const key = sourceKey(source, names, this.plan);
    const known = this.log?.runsFrom(key) ?? [];
    if (known.length > 0 && !known.some(({ run }) => this.isWanted(run))) {
      return this.tell(
        source,
        [],
        known.filter(({ run }) => !this.isRemoved(run)),
      );
    }
    this.waiting.push({ source, key, ...(await this.score(source, names)) });
    const bytes = this.waiting.reduce((total, scored) => total + sizeOf(scored.source), 0);
    if (bytes > COMMIT_AFTER.bytes || Date.now() - this.lastCommit > COMMIT_AFTER.milliseconds) this.commit();
  }

  commit(): void {
    const { waiting } = this;
    if (waiting.length === 0) return;
    this.waiting = [];
    try {
      const fresh = this.plan.request.dryRun
        ? waiting.map((scored) => this.rehearse(scored))
        : this.workspace.writable().write(() => waiting.map((scored) => this.store(scored)));
      for (const [index, { source, drafts }] of waiting.entries()) {
        for (const run of fresh[index]!) this.warnOf(run, source);
        this.tell(
          source,
          fresh[index]!.map(({ summary }) => summary),
          drafts.filter(({ id }) => !this.isRemoved(id)),
        );
      }
    } finally {
      for (const spool of waiting.flatMap(({ spools }) => spools)) spool.close();
    }
    this.lastCommit = Date.now();
  }

  /** Notes what a source gave. */
  tell(source: readonly { path: string }[], imported: readonly RunSummary[], scopes: readonly Scope[]): void {
    this.imported.push(...imported);
    this.scopes.push(...scopes.map(({ suite, model }) => ({ suite, model })));
    if (imported.length === 0) this.unchanged.push(...source.map(({ path }) => path));
  }

  private async score(source: Source, names: PathNames): Promise<Pick<Scored, "drafts" | "runs" | "spools">> {
    const reading = new AbortController();
    const spools: Spool[] = [];
    try {
      const read = await readSource(source, this.plan, reading.signal);
      const drafts = nameDrafts(read, source, names, this.plan, this.scoring);
      const runs = new Map<NamedDraft, Run>();
      for (const named of drafts.filter(({ id }) => this.isWanted(id))) {
        spools.push(new Spool(sizeOf(source) < SMALL_BYTES ? Number.POSITIVE_INFINITY : undefined));
        runs.set(named, await buildRun(named, this.plan, spools.at(-1)!));
      }
      source.forEach(checkUnchanged);
      return { drafts, runs, spools };
    } catch (error) {
      for (const spool of spools) spool.close();
      throw error;
    } finally {
      reading.abort();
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

  private rehearse({ runs }: Scored): Run[] {
    const fresh = [...runs].flatMap(([named, run]) => this.settle(named, run).fresh ?? []);
    for (const { summary } of fresh) this.rehearsed.add(summary.id);
    return fresh;
  }

  /** Decides again under the write lock, since another import may have been at the same file. */
  private store({ key, drafts, runs }: Scored): Run[] {
    const log = this.log!;
    const settled = drafts.map((named) => ({ named, ...this.settle(named, runs.get(named)) }));
    const fresh = settled.flatMap((outcome) => outcome.fresh ?? []);
    for (const run of fresh) {
      saveRun(log.database, run, this.memory);
      if (this.plan.request.restore) log.forgetRemoval(run.summary.id);
    }
    log.record(
      key,
      settled.map(({ id, named: { origin, suite, model } }) => ({ run: id, origin, suite, model })),
    );
    return fresh;
  }

  private warnOf(run: Run, [{ path }]: Source): void {
    for (const doubt of doubtsAbout(run, path, this.plan.fields))
      this.workspace.warn(doubt.startsWith(path) ? doubt : `${path}: ${doubt}`);
  }
}

function sizeOf(source: Source): number {
  return source.reduce((total, { size }) => total + size, 0);
}

/** A run's id is made from the bytes that were surveyed, so those must be the ones that were read. */
function checkUnchanged({ path, stats }: Source[0]): void {
  const { size, mtimeMs } = statsOf(path);
  if (size !== stats.size || mtimeMs !== stats.mtimeMs)
    throw new InputError(path, "it changed while it was read", "Import it again once it is written.");
}
