import { existsSync, readdirSync, realpathSync } from "node:fs";
import { isAbsolute, join, normalize, resolve } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { readFault } from "../../input/bytes.ts";
import { isFolder } from "../../input/folder.ts";
import { InputError } from "../../model/errors.ts";

/** DeepEval keeps its latest run under hidden names. Other hidden files are copies in progress, or not results. */
const IGNORED = /^(?:\.(?!deepeval$|latest_)|node_modules$)/;

export interface FoundFiles {
  /** Each file once, in the order of their names. */
  paths: string[];
  faults: { path: string; error: InputError }[];
}

export function findFiles(named: readonly string[]): FoundFiles {
  const found = new Map<string, string>();
  const faults: FoundFiles["faults"] = [];
  // Links to folders are followed only where they are named, so that `latest -> 2027-01-31` adds no second run.
  const walk = (folder: string): void => {
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name);
        if (IGNORED.test(entry.name)) continue;
        if (entry.isDirectory()) walk(path);
        else if (!entry.isSymbolicLink()) found.set(resolve(path), path);
        else links.push(path);
      }
    } catch (error) {
      faults.push({ path: folder, error: readFault(error, folder) });
    }
  };
  const links: string[] = [];
  for (const name of named) {
    const matches = existsSync(name) ? [name] : isDynamicPattern(name) ? expand(name) : [];
    if (matches.length === 0)
      faults.push({ path: name, error: new InputError(name, "no file or folder matches", "Check the path.") });
    for (const path of matches.map(normalize)) isFolder(path) ? walk(path) : found.set(resolve(path), path);
  }
  if (found.size + links.length === 0 && faults.length > 0) throw faults[0]!.error;
  return { paths: withLinks([...found.values()], links).sort(), faults };
}

/** Adds the links that lead to files which are not there already. */
function withLinks(paths: string[], links: readonly string[]): string[] {
  if (links.length === 0) return paths;
  const targets = new Set(paths.map((path) => realpathSync(path)));
  const isNew = (link: string): boolean => !existsSync(link) || !(isFolder(link) || targets.has(realpathSync(link)));
  return [...paths, ...new Set(links.filter(isNew))];
}

function expand(glob: string): string[] {
  return globSync(glob, { onlyFiles: false, expandDirectories: false, absolute: isAbsolute(glob) });
}
