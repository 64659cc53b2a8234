#!/usr/bin/env node
// Starts the bundled CLI from the bytecode that the build saved, since compiling it takes longer than most commands do.
// Node 20 has no compile cache of its own.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

const filename = fileURLToPath(new URL("main.cjs", import.meta.url));
// V8's own check is not enough: Node 20.19 accepts the bytecode of 20.20, and crashes.
export const bytecodePath = `${filename}.${process.version}-${process.platform}-${process.arch}.bytecode`;
// The build sees to it that the bundle is ASCII, which needs no decoding.
export const script = new Script(readFileSync(filename, "latin1"), {
  filename,
  cachedData: existsSync(bytecodePath) ? readFileSync(bytecodePath) : undefined,
});
script.runInThisContext()(createRequire(filename), import.meta.url);
