import { constants } from "node:buffer";
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { codeOf, InputError, messageOf } from "../model/errors.ts";
import type { Run } from "../model/run.ts";
import { quoted } from "../model/words.ts";
import { FORMAT, VERSION } from "./baseline-file.ts";
import { RunBuilder } from "./baseline-file-run.ts";

const RENEW = 'Restore it from git, or write it again with "evalhist baseline export".';
const CONFLICT_MARK = /^(?:<{7}|={7}|>{7})/m;
const FORMAT_LINE = /^\{"format":"([^"]*)","version":(\d+)/;
const LAST_LINE = /^\{"sha256":"([0-9a-f]{64})"\}$/;

/** The runs of a baseline file. They have no text. A file that is not whole, as it was exported, is refused. */
export function readBaselineFile(path: string): Run[] {
  const lines = verified(path, textOf(path)).split("\n");
  const runs: Run[] = [];
  let builder: RunBuilder | undefined;
  for (let at = 1; at < lines.length - 1; at += 1) {
    try {
      const record = JSON.parse(lines[at]!);
      if (builder === undefined || "run" in record) builder = new RunBuilder(record);
      else builder.add(record);
      if (at === lines.length - 2 || lines[at + 1]!.startsWith('{"run":')) runs.push(builder.finish());
    } catch {
      throw new InputError(`${path}:${at + 1}`, "this line is not what a baseline file holds", RENEW);
    }
  }
  if (runs.length === 0) throw new InputError(path, "it holds no run", RENEW);
  return runs;
}

/** Git on Windows, and editors, change line ends and add a byte order mark without changing the content. */
function textOf(path: string): string {
  try {
    if (statSync(path).size > constants.MAX_STRING_LENGTH) throw new Error("it is larger than 512 MB");
    return readFileSync(path, "utf8")
      .replace(/^\ufeff/, "")
      .replaceAll("\r\n", "\n");
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw new InputError(path, `it cannot be read (${messageOf(error)})`, RENEW);
    const remedy = 'Check the path, or write the file with "evalhist baseline export".';
    throw new InputError(path, "there is no such file, and no run of that name", remedy);
  }
}

/** All but the last line. */
function verified(path: string, text: string): string {
  const conflict = CONFLICT_MARK.exec(text);
  if (conflict !== null) {
    const line = text.slice(0, conflict.index).split("\n").length;
    const remedy = 'Keep one side whole, or write it again with "evalhist baseline export".';
    throw new InputError(`${path}:${line}`, "it has an unresolved merge conflict", remedy);
  }
  const [, format, version] = FORMAT_LINE.exec(text) ?? [];
  if (format !== FORMAT) {
    const remedy = 'Name a run, or a file that "evalhist baseline export" wrote.';
    throw new InputError(path, "this is not a baseline file", remedy);
  }
  if (Number(version) !== VERSION) {
    const cause = `it has version ${quoted(Number(version))} of the baseline format, and this evalhist reads ${VERSION}`;
    throw new InputError(path, cause, "Upgrade evalhist.");
  }
  const whole = text.trimEnd();
  const body = whole.slice(0, whole.lastIndexOf("\n") + 1);
  const [, checksum] = LAST_LINE.exec(whole.slice(body.length)) ?? [];
  if (checksum === undefined) throw new InputError(path, "it is cut off: its last line is not the checksum", RENEW);
  if (checksum === createHash("sha256").update(body).digest("hex")) return body;
  throw new InputError(path, "it was edited or merged after it was exported, so its checksum does not match", RENEW);
}
