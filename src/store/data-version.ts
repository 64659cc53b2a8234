import type { Database } from "./database.ts";

/** A number that changes whenever another connection has written to the database. */
export function dataVersion({ sqlite }: Database): number {
  return sqlite.pragma("data_version", { simple: true }) as number;
}
