import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** V8's limit includes its young generation, which holds nothing for long. */
const YOUNG_GENERATION = 48 * 1024 ** 2;

/** How many bytes Node may keep on its heap. */
export function heapRoom(): number {
  return getHeapStatistics().heap_size_limit - YOUNG_GENERATION;
}

export function heapUsed(): number {
  return getHeapStatistics().used_heap_size;
}

/** Whether `bytes` more would fit. A full heap ends the process with no word of the cause, so it is asked first. */
export function hasRoomFor(bytes: number): boolean {
  if (heapUsed() + bytes <= heapRoom()) return true;
  // What is in use may be garbage. The margin keeps this from collecting again and again.
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
  return heapUsed() + bytes <= 0.9 * heapRoom();
}
