import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, StorageError } from "../model/errors.ts";
import type { CaseSource } from "../model/run.ts";
import type { Case } from "../model/sample.ts";
import { packCases, unpackCases } from "./packed-cases.ts";

const MEMORY_BUDGET = 96 * 1024 ** 2;

interface Batch {
  firstIndex: number;
  /** The cases, their packed bytes, or where those lie in the file. */
  content: Case[] | Buffer | { offset: number; length: number };
}

/**
 * Holds a run's text from scoring until it is stored, so that the database is locked only once the input has proved
 * good. It is packed, which costs less than the garbage collector would spend on it. What outgrows the memory budget
 * goes to a temporary file that has no name, so nothing is left after a kill.
 */
export class Spool implements CaseSource {
  private readonly held: Batch[] = [];
  private count = 0;
  private packedBytes = 0;
  private file: number | null = null;
  private fileSize = 0;
  private lastRead: { batch: Batch; cases: Case[] } | undefined;

  /** With no bound on the budget, the cases are kept as the very objects that were given. */
  constructor(private readonly budget = MEMORY_BUDGET) {}

  add(cases: Case[]): void {
    let content: Batch["content"] = cases;
    if (Number.isFinite(this.budget)) {
      content = packCases(cases);
      this.packedBytes += content.length;
      if (this.packedBytes > this.budget) content = this.spill(content);
    }
    this.held.push({ firstIndex: this.count, content });
    this.count += cases.length;
  }

  *batches(): Generator<Case[]> {
    for (const batch of this.held) yield this.read(batch);
  }

  at(index: number): Case {
    const batch = this.held.findLast(({ firstIndex }) => firstIndex <= index)!;
    if (this.lastRead?.batch !== batch) this.lastRead = { batch, cases: this.read(batch) };
    return this.lastRead.cases[index - batch.firstIndex]!;
  }

  close(): void {
    if (this.file !== null) closeSync(this.file);
    this.file = null;
  }

  private spill(bytes: Buffer): Batch["content"] {
    try {
      this.file ??= openNamelessFile();
      writeFileSync(this.file, bytes);
      this.fileSize += bytes.length;
      return { offset: this.fileSize - bytes.length, length: bytes.length };
    } catch (error) {
      const remedy = "Free some space there, or point TMPDIR (TEMP on Windows) at another folder; nothing was stored.";
      throw new StorageError(tmpdir(), `a large run needs a temporary file (${messageOf(error)})`, remedy);
    }
  }

  private read({ content }: Batch): Case[] {
    if (Array.isArray(content)) return content;
    if (Buffer.isBuffer(content)) return unpackCases(content);
    const bytes = Buffer.allocUnsafe(content.length);
    readSync(this.file!, bytes, 0, content.length, content.offset);
    return unpackCases(bytes);
  }
}

/** It has no folder of its own, since Windows may not remove a folder while a file in it is open. */
function openNamelessFile(): number {
  const path = join(tmpdir(), `evalhist-${randomUUID()}`);
  const file = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return file;
}
