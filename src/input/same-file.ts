import { statSync } from "node:fs";
import { resolve } from "node:path";

/** Names alone cannot tell: there are links, and macOS and Windows ignore letter case. */
export function isSameFile(first: string, second: string): boolean {
  const identity = identityOf(first);
  return resolve(first) === resolve(second) || (identity !== null && identity === identityOf(second));
}

function identityOf(path: string): string | null {
  try {
    const stats = statSync(path, { bigint: true });
    // Some network drives number every file 0.
    return stats.isFile() && stats.ino !== 0n ? `${stats.dev}:${stats.ino}` : null;
  } catch {
    // Whoever opens it will name the fault.
    return null;
  }
}
