import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** V8's limit includes its young generation, which holds nothing for long. */
const YOUNG_GENERATION = 48 * 1024 ** 2;

/** The memory that parsing JSON takes, as a multiple of the text. */
export const JSON_EXPANSION = 2.5;

/** How many bytes Node may keep on its heap. */
export function heapRoom(): number {
  return getHeapStatistics().heap_size_limit - YOUNG_GENERATION;
}

export function heapUsed(): number {
  return getHeapStatistics().used_heap_size;
}

/** A full heap ends the process with no word of the cause, so ask this before taking much of it. */
export function hasRoomFor(bytes: number): boolean {
  if (heapUsed() + bytes <= 0.9 * heapRoom()) return true;
  // What is in use may be garbage. The wider margin keeps this from collecting again and again.
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
  return heapUsed() + bytes <= 0.8 * heapRoom();
}

/** The words for input that has no room. */
export function lackOfRoom(): { cause: string; remedy: string } {
  const allowed = Math.round(heapRoom() / 1024 ** 2);
  return {
    cause: `it needs more than the ${allowed} MB of memory that Node may use`,
    remedy: `Allow more with NODE_OPTIONS=--max-old-space-size=${2 * allowed}.`,
  };
}
