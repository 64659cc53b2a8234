import { accessSync, constants, createWriteStream, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf, InputError, messageOf, StorageError } from "../model/errors.ts";
import { json } from "../render/json.ts";
import { type Screen, screenOf } from "../render/terminal.ts";
import type { ReportFlags } from "./flags.ts";

const PIPED_WIDTH = 100;
const WRITE_SIZE = 64 * 1024;

/** A command's result in each format. Only the one that is asked for is made, or even loaded. */
export interface Result {
  json: object;
  table(screen: Screen): Promise<string>;
  /** The result as flat records with the same keys, for CSV and Markdown. Inputs, outputs and errors only `withText`. */
  rows?(withText: boolean): Iterable<Record<string, string | number | boolean | null>>;
  /** Runs once the result is printed, for a command that may still end in an error. */
  afterwards?(): void;
}

export async function print(result: Result, flags: ReportFlags): Promise<void> {
  const format = flags.json
    ? "json"
    : (flags.format ?? (flags.out?.toLowerCase().endsWith(".json") ? "json" : "table"));
  const pieces = format === "json" ? inLargePieces(json(result.json)) : [await result.table(screenFor(flags))];
  try {
    if (flags.out === undefined) await pipeline(pieces, process.stdout, { end: false });
    else await pipeline(pieces, createWriteStream(flags.out));
  } catch (error) {
    // A reader such as `head` has seen all that it wants.
    if (codeOf(error) === "EPIPE") return;
    if (!/^E[A-Z]+$/.test(codeOf(error) ?? "")) throw error;
    const remedy = "Free some space or write it elsewhere; whatever the command stored is safe.";
    throw new StorageError(
      flags.out ?? "standard output",
      `the result cannot be written (${messageOf(error)})`,
      remedy,
    );
  }
}

function screenFor({ out }: ReportFlags): Screen {
  const { env, stdout } = process;
  const isTerminal = out === undefined && stdout.isTTY === true;
  const isForced = out === undefined && env.FORCE_COLOR !== undefined && env.FORCE_COLOR !== "0";
  const width = (isTerminal && stdout.columns) || Number.parseInt(env.COLUMNS ?? "", 10) || PIPED_WIDTH;
  return screenOf(width, !env.NO_COLOR && (isForced || (isTerminal && env.TERM !== "dumb")));
}

function* inLargePieces(pieces: Iterable<string>): Generator<string> {
  let text = "";
  for (const piece of pieces) {
    text += piece;
    if (text.length < WRITE_SIZE) continue;
    yield text;
    text = "";
  }
  yield text;
}

/** Called before any work, so that a result with nowhere to go changes nothing. */
export function checkOutFile(out: string | undefined, precious: readonly string[]): void {
  if (out === undefined) return;
  const refuse = (cause: string): InputError => new InputError(`--out ${out}`, cause, "Name another file.");
  let target = resolve(out);
  try {
    const existing = statSync(out, { throwIfNoEntry: false });
    if (existing?.isDirectory() || out === "") throw refuse("this is a folder");
    accessSync(existing === undefined ? dirname(target) : out, constants.W_OK);
    if (existing?.isFile()) target = realpathSync(out);
  } catch (error) {
    throw error instanceof InputError
      ? error
      : refuse(codeOf(error) === "ENOENT" ? "its folder does not exist" : "it cannot be written");
  }
  const isTarget = (path: string): boolean =>
    resolve(path) === target ||
    (statSync(path, { throwIfNoEntry: false })?.isFile() === true && realpathSync(path) === target);
  if (precious.some(isTarget)) throw refuse("the result would overwrite a file that this command reads");
}
