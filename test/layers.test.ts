import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { ROOT } from "./support/project.ts";

/** A folder may import itself and those of a lower rank. */
const RANKS = {
  model: 0,
  metrics: 1,
  input: 2,
  scoring: 2,
  importers: 3,
  analysis: 3,
  store: 4,
  exchange: 5,
  render: 5,
  workflows: 6,
  viewer: 7,
  cli: 8,
};

const imports = globSync("**/*.{ts,tsx}", { cwd: join(ROOT, "src") }).flatMap((file) => {
  const source = readFileSync(join(ROOT, "src", file), "utf8");
  return [
    ...source.matchAll(/(?:^(?:import|export|\}) [^;"]*from |\bimport\(|\.url\)\(|\bload\w*\(|\brequire\()"([^"]+)"/gm),
  ].map(([, target]) => ({
    file,
    folder: file.split("/")[0],
    target: target.startsWith(".") ? posix.join(dirname(file), target) : target,
    isOurs: target.startsWith("."),
  }));
});

test("imports point one way", () => {
  const upwards = imports.filter(({ folder, target, isOurs }) => {
    const other = target.split("/")[0];
    return isOurs && other !== folder && !(RANKS[other] < RANKS[folder]);
  });
  expect(imports.length).toBeGreaterThan(500);
  expect(upwards).toEqual([]);
});

test("only the store knows SQL, and the pure folders touch no file or terminal", () => {
  expect(
    imports.filter(({ folder, target }) => folder !== "store" && /^(?:drizzle-orm|better-sqlite3)/.test(target)),
  ).toEqual([]);
  const isPure = (folder) => ["model", "metrics", "scoring", "analysis"].includes(folder);
  expect(
    imports.filter(
      ({ folder, target }) => isPure(folder) && /^(?:input\/|node:(?:fs|child_process|tty|net|http))/.test(target),
    ),
  ).toEqual([]);
});

test("every dependency is used, and every package that is used is a dependency", () => {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const packagesOf = (list) =>
    new Set(
      list
        .filter(({ isOurs, target }) => !isOurs && !isBuiltin(target))
        .map(({ target }) => /^(?:@[^/]+\/)?[^/]+/.exec(target)[0]),
    );
  // The viewer's page is built into the package, so what it alone uses is not installed.
  const inPage = ({ file }) => file.startsWith("viewer/page/");
  expect([...packagesOf(imports.filter((found) => !inPage(found)))].sort()).toEqual(Object.keys(dependencies));
  expect(
    [...packagesOf(imports.filter(inPage))].filter((name) => !(name in { ...dependencies, ...devDependencies })),
  ).toEqual([]);
});
