import { desc, sql } from "drizzle-orm";
import type { BaselineMove, RunFilter } from "../model/run.ts";
import type { Database } from "./database.ts";
import { baselineMoves } from "./schema.ts";

type Scope = Pick<RunFilter, "suite" | "model">;

/** Every move, the newest first. */
export function baselineLog({ orm }: Database, { suite, model }: Scope = {}): BaselineMove[] {
  const moves = orm.select().from(baselineMoves).orderBy(desc(baselineMoves.moved_at), desc(sql`rowid`)).all();
  return moves.filter(
    (move) => (suite === undefined || move.suite === suite) && (model === undefined || move.model === (model || null)),
  );
}

/** The moves that no other has replaced, including those that cleared a baseline. */
function lastMoves(database: Database, scope: Scope): BaselineMove[] {
  const moves = baselineLog(database, scope);
  const replaced = new Set(moves.map(({ replaces }) => replaces));
  return moves.filter(({ id }) => !replaced.has(id));
}

export function currentBaselines(database: Database, scope: Scope = {}): BaselineMove[] {
  return lastMoves(database, scope).filter(({ run }) => run !== null);
}

/** Logs the moves together, each as the successor of its suite and model's last. */
export function moveBaselines(database: Database, moves: readonly Omit<BaselineMove, "replaces">[]): BaselineMove[] {
  return database.write(() =>
    moves.map((move) => {
      const replaces = lastMoves(database, move)[0]?.id ?? null;
      return database.orm
        .insert(baselineMoves)
        .values({ ...move, replaces })
        .returning()
        .get();
    }),
  );
}
