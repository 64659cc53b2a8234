import { execFile, execFileSync } from "node:child_process";
import { cpSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { expect } from "vitest";
import { ROOT } from "./project.ts";

/** The environment of a user whose Node and npm lie under `prefix`. */
export function usingNode(prefix) {
  return { ...process.env, PATH: join(prefix, "bin") + delimiter + process.env.PATH, npm_config_nodedir: prefix };
}

/** A user's terminal in a new folder. */
export function terminal(cwd, env = process.env) {
  mkdirSync(cwd, { recursive: true });
  const run = (program, ...words) =>
    new Promise((resolve) => {
      execFile(program, words, { cwd, env }, (error, stdout, stderr) =>
        resolve({ status: error === null ? 0 : (error.signal ?? error.code), stdout, stderr }),
      );
    });
  return {
    cwd,
    env,
    run,
    path: (name) => join(cwd, name),
    write: (name, content) => writeFileSync(join(cwd, name), content),
    /** What a command that must succeed prints. */
    async ok(...words) {
      const { status, stdout, stderr } = await run(...words);
      expect(status, `${words.join(" ")}\n${stdout}${stderr}`).toBe(0);
      return stdout.trim();
    },
  };
}

/** Commits the working tree, with what is not committed yet, to a new repository. */
export function repositoryAt(folder) {
  const filter = (path) => ![".git", "node_modules", "dist"].includes(relative(ROOT, path));
  cpSync(ROOT, folder, { recursive: true, filter });
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const words of [["init"], ["add", "--all"], ["commit", "--message", "All"]])
    execFileSync("git", [...author, ...words], { cwd: folder, stdio: "pipe" });
}

export function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => ({ name, stats: lstatSync(join(folder, name)) }))
    .filter(({ stats }) => stats.isFile())
    .map(({ name, stats }) => ({ name, bytes: stats.size, changed: stats.mtimeMs }));
}
