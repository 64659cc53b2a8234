#!/usr/bin/env node
// Writes a seeded benchmark workload: a dataset and one outputs file per night.
// Usage: workload.mjs DIR SAMPLES [NIGHTS=2] [SEED=1] [WORDS=40]
// About 70% of night 1 equals the expected text; each later night redraws 5% of the outputs.
import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";

const [dir, samples, nights = 2, seed = 1, words = 40] = process.argv
  .slice(2)
  .map((arg, position) => (position === 0 ? arg : Number(arg)));
if (!dir || !samples) {
  console.error("usage: workload.mjs DIR SAMPLES [NIGHTS] [SEED] [WORDS]");
  process.exit(2);
}

function generator(...keys) {
  let state = keys.reduce((mixed, key) => Math.imul(mixed ^ key, 0x9e3779b1) ^ (mixed >>> 15), seed);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

const letter = generator(0);
const vocabulary = Array.from({ length: 5000 }, () =>
  Array.from({ length: 2 + Math.floor(letter() * 7) }, () => "etaoinshrdlucmfwypvb"[Math.floor(letter() * 20)]).join(
    "",
  ),
);
const word = (random) => vocabulary[Math.floor(random() ** 3 * vocabulary.length)];
const text = (random, length) => Array.from({ length }, () => word(random));
const expected = (index) => text(generator(1, index), words);

function output(index, night) {
  let drawnOn = night;
  while (drawnOn > 1 && generator(2, index, drawnOn)() >= 0.05) drawnOn -= 1;
  const random = generator(3, index, drawnOn);
  const reference = expected(index);
  if (random() < 0.7) return reference.join(" ");
  return [...reference.map((kept) => (random() < 0.25 ? word(random) : kept)).slice(1), "perhaps"].join(" ");
}

function writeLines(name, record) {
  const file = openSync(join(dir, name), "w");
  for (let start = 0; start < samples; start += 5000) {
    const count = Math.min(5000, samples - start);
    writeSync(
      file,
      Array.from({ length: count }, (_, offset) => `${JSON.stringify(record(start + offset))}\n`).join(""),
    );
  }
  closeSync(file);
}

mkdirSync(dir, { recursive: true });
writeLines("dataset.jsonl", (index) => ({
  id: `s${index}`,
  input: { question: `${text(generator(4, index), 15).join(" ")}?` },
  expected_output: expected(index).join(" "),
  metadata: { tags: [`topic-${index % 17}`, ["easy", "medium", "hard"][index % 3]] },
}));
for (let night = 1; night <= nights; night += 1) {
  writeLines(`night-${String(night).padStart(3, "0")}.jsonl`, (index) => ({
    id: `s${index}`,
    actual_output: output(index, night),
  }));
}
