// Prints the table of error rates in docs/gate.md. Usage, after a build: node scripts/simulate-gate.mjs [PAIRS=10000]
import { compareRuns } from "../dist/analysis/compare.js";
import { DROPS, failureRate, seeded } from "./gate-simulation.mjs";

const pairs = Number(process.argv[2] ?? 10_000);
const random = seeded(20270102);
const print = (cells) => console.log(`| ${cells.join(" | ")} |`);

print(["Samples", "Flip rate", "False alarms", "Without the tripwire", "Catches 1 point", "5 points", "15 points"]);
print(Array(7).fill("---:"));
for (const samples of [30, 200, 2000]) {
  for (const flipRate of [0, 0.02, 0.1]) {
    // With no noise every pair is the same.
    const setting = { samples, flipRate, pairs: flipRate === 0 ? 1 : pairs, random };
    const percent = (drop, gate) => `${(100 * failureRate(compareRuns, { ...setting, drop, gate })).toFixed(1)}%`;
    const [falseAlarms, ...power] = DROPS.map((drop) => percent(drop));
    print([samples, `${100 * flipRate}%`, falseAlarms, percent(0, { tripwire: false }), ...power]);
  }
}
