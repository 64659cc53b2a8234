import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ENV, project, ROOT } from "./support/project.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const blocks = (path, language) =>
  [...read(path).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);

test("the README shows what the demo really prints", () => {
  const withoutIds = (text) => text.replace(/\b[0-9a-f]{8}\b/g, "ID");
  const printed = execFileSync(process.execPath, [join(ROOT, "scripts/demo.mjs")], { env: ENV, encoding: "utf8" });
  expect(withoutIds(blocks("README.md", "console")[0])).toBe(withoutIds(printed));
});

test("the database page names every table and view, and its queries find rows", () => {
  const here = project();
  here.store([1, 1], "--label monday");
  here.store([1, 0], "--label tuesday");
  for (const [name] of here.query("SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')"))
    expect(read("docs/database.md")).toContain(`\`${name}\``);
  expect(blocks("docs/database.md", "sql").map((query) => here.query(query).length)).toEqual([1, 2]);
});
