import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const CLI = join(ROOT, "dist/bin/evalhist.cjs");
export const ENV = { PATH: process.env.PATH };

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export function readJsonLines(path) {
  return readFileSync(join(ROOT, path), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** An empty folder to run the built CLI in. A list given as a file's content is written as JSON Lines. */
export function project(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "evalhist-test-")));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const words = (command) => (Array.isArray(command) ? command : command.split(" "));
  const self = {
    dir,
    db: join(dir, ".evalhist/history.db"),
    path: (name) => join(dir, name),
    write(name, content) {
      mkdirSync(dirname(self.path(name)), { recursive: true });
      writeFileSync(self.path(name), Array.isArray(content) ? jsonLines(content) : content);
    },
    run(command, { env, cwd = ".", input } = {}) {
      const options = { cwd: self.path(cwd), env: { ...ENV, ...env }, input, encoding: "utf8", maxBuffer: 2 ** 28 };
      const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...words(command)], options);
      return { status, stdout, stderr };
    },
    /** The command's JSON, after checking its exit code. */
    json(command, status = 0, options = {}) {
      const result = self.run([...words(command), "--json"], options);
      expect(result.status, result.stderr).toBe(status);
      return JSON.parse(result.stdout);
    },
    /** The message of a command that must be refused as bad input. */
    refusal(command, options = {}) {
      const { status, stderr } = self.run(command, options);
      expect(status, stderr).toBe(2);
      expect(stderr).not.toMatch(/\n\s+at /);
      return stderr.trim();
    },
    start(command) {
      const child = spawn(process.execPath, [CLI, ...words(command)], {
        cwd: dir,
        env: ENV,
        stdio: ["ignore", "ignore", "pipe"],
      });
      const started = { child, stderr: "", exit: new Promise((resolve) => child.on("close", resolve)) };
      child.stderr.on("data", (text) => {
        started.stderr += text;
      });
      return started;
    },
    /** Stores a run of saved scores, given as a list or by id, and returns its summary. */
    store(scores, flags = "") {
      const records = Object.entries(scores).map(([id, score]) => ({
        id,
        scores: typeof score === "object" && score !== null ? score : { acc: score },
      }));
      return self.json(`score - ${flags}`.trim(), 0, { input: jsonLines(records) }).run;
    },
    query(sql) {
      const database = new Sqlite(self.db, { fileMustExist: true });
      try {
        return database.prepare(sql).raw().all();
      } finally {
        database.close();
      }
    },
  };
  for (const [name, content] of Object.entries(files)) self.write(name, content);
  return self;
}
