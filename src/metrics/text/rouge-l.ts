import { formatCount } from "../../model/words.ts";
import { textMetric, textOptions } from "../text-metric.ts";
import { Tokens } from "./tokens.ts";

const TOKEN_LIMIT = 10_000;
const MAX_SLOTS = 2 ** Math.ceil(Math.log2(2 * TOKEN_LIMIT));

// Working space, reused from sample to sample.
const reference = new Tokens(TOKEN_LIMIT);
const candidate = new Tokens(TOKEN_LIMIT);
const firstInSlot = new Int32Array(MAX_SLOTS);
const masks = new Int32Array(MAX_SLOTS);
const referenceSlots = new Int32Array(TOKEN_LIMIT);
const candidateSlots = new Int32Array(TOKEN_LIMIT);
const carries = new Uint8Array(TOKEN_LIMIT);

/** The slot, in a hash table of the reference's tokens, that holds this token or is free for it. */
function slotOf(tokens: Tokens, index: number, bits: number): number {
  let slot = tokens.hashes[index]! >>> (32 - bits);
  while (firstInSlot[slot] !== -1 && !tokens.equals(index, reference, firstInSlot[slot]!)) {
    slot = (slot + 1) & ((1 << bits) - 1);
  }
  return slot;
}

/** Gives equal tokens equal slots. Returns how many of the candidate's tokens the reference has; the rest are dropped. */
function assignSlots(): number {
  const bits = 32 - Math.clz32(2 * reference.count - 1);
  firstInSlot.fill(-1, 0, 1 << bits);
  // The time limit may have stopped the last comparison half way.
  masks.fill(0, 0, 1 << bits);
  for (let index = 0; index < reference.count; index += 1) {
    const slot = slotOf(reference, index, bits);
    firstInSlot[slot] = index;
    referenceSlots[index] = slot;
  }
  let shared = 0;
  for (let index = 0; index < candidate.count; index += 1) {
    const slot = slotOf(candidate, index, bits);
    if (firstInSlot[slot] !== -1) candidateSlots[shared++] = slot;
  }
  return shared;
}

/** Bit-parallel longest common subsequence: one word stands for 32 columns of the usual table. */
function longestCommonSubsequence(): number {
  const shared = assignSlots();
  carries.fill(0, 0, shared);
  let length = 0;
  for (let start = 0; start < reference.count; start += 32) {
    const end = Math.min(start + 32, reference.count);
    for (let index = start; index < end; index += 1) masks[referenceSlots[index]!]! |= 1 << (index - start);
    let unmatched = -1;
    for (let index = 0; index < shared; index += 1) {
      const matches = unmatched & masks[candidateSlots[index]!]!;
      const sum = (unmatched + matches + carries[index]!) | 0;
      carries[index] = (matches | (unmatched & ~sum)) >>> 31;
      unmatched = sum | (unmatched & ~matches);
    }
    for (let matched = ~unmatched; matched !== 0; matched &= matched - 1) length += 1;
    for (let index = start; index < end; index += 1) masks[referenceSlots[index]!] = 0;
  }
  return length;
}

export const rougeL = textMetric({
  name: "rouge-l",
  description: "Word overlap in order: 2L / (n + m), for n and m tokens with a longest common subsequence of L.",
  rules: [
    "Text is put in NFC and lower case. A token is a run of letters, digits and marks, or one Han, Hiragana or Katakana character.",
    "There is no stemming. Two texts with no tokens score 1. More than 10,000 tokens is a failure.",
  ].join(" "),
  options: textOptions,
  readExpected: (expected): string => expected,
  compare(expected, answer): number {
    // A text this short cannot be over the token limit.
    if (expected === answer && expected.length <= TOKEN_LIMIT / 4) return 1;
    const tooLong = !reference.read(expected) ? "expected output" : !candidate.read(answer) ? "output" : null;
    if (tooLong !== null) throw new Error(`the ${tooLong} has more than ${formatCount(TOKEN_LIMIT)} tokens`);
    if (reference.count === 0 || candidate.count === 0) return Number(reference.count === candidate.count);
    return (2 * longestCommonSubsequence()) / (reference.count + candidate.count);
  },
});
