import { randomBytes } from "node:crypto";

/** Unique across machines. */
export function newId(): string {
  return randomBytes(16).toString("hex");
}
