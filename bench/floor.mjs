#!/usr/bin/env node
// The parse floor: reads JSON Lines files and parses every line, nothing else.
// Usage: floor.mjs FILE...
import { readFileSync } from "node:fs";

const records = process.argv.slice(2).map((path) =>
  readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line)),
);
console.log(records.reduce((total, file) => total + file.length, 0));
