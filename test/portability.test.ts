// What Linux can show of other systems: Windows paths through path.win32, and a file under two names through a link.
import { linkSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { openRemote } from "../src/exchange/remote.ts";
import { findFiles } from "../src/workflows/import/find-files.ts";
import { pathReader } from "../src/workflows/import/path-names.ts";
import { project } from "./support/project.ts";

vi.mock("node:path", async (original) => {
  const path = await original();
  return { ...path, sep: path.win32.sep, resolve: path.win32.resolve, relative: path.win32.relative };
});

test.each(["{date}/{model}.jsonl", "{date}\\{model}.jsonl", ".\\**\\{date}\\{model}.jsonl"])(
  "the pattern %s reads a Windows path",
  (pattern) => {
    expect(pathReader(pattern)("D:\\nightly\\2027\\01\\31\\gpt-4o.jsonl")).toMatchObject({
      model: "gpt-4o",
      date: "2027-01-31T00:00:00.000Z",
    });
  },
);

test("a glob may have backslashes, since Windows shells leave it to us", () => {
  const here = project({ "nightly/a.jsonl": "", "nightly/b.txt": "" });
  expect(findFiles([`${here.dir}\\nightly\\*.jsonl`]).paths).toEqual([here.path("nightly/a.jsonl")]);
});

test.each(["C:/evals", "C:\\evals", "\\\\server\\share\\evals"])("the remote %s is a folder", async (remote) => {
  await expect(openRemote(remote, "pull")).rejects.toThrow("there is no such folder");
});

test("--out overwrites no input under another name", () => {
  const here = project({ "a.jsonl": [{ id: "a", scores: { right: 1 } }] });
  here.store({ a: 1 });
  linkSync(here.path("a.jsonl"), here.path("A.JSONL"));
  linkSync(here.db, here.path("HISTORY.DB"));
  const contents = () => [here.path("a.jsonl"), here.db].map((path) => readFileSync(path));
  const before = contents();
  expect(here.refusal("score a.jsonl --out A.JSONL")).toContain("would overwrite");
  expect(here.refusal("list --out HISTORY.DB")).toContain("would overwrite");
  here.refusal("score --outputs a.jsonl --metric none --check --format markdown --out A.JSONL");
  expect(contents()).toEqual(before);
});
