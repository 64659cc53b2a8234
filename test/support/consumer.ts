// A user's project, which test/install.slow.ts type-checks and runs outside the checkout.
import assert from "node:assert/strict";
import { type Comparison, defineMetric, InputError, openHistory, runSuite, scoreOutputs } from "evalhist";

const short = defineMetric({ name: "short", score: ({ output }) => output.length < 10 });
const samples = [{ id: "fr", input: "France", expected_output: "Paris" }];
const history = openHistory({ db: "library.db" });

await history.save(await runSuite({ metrics: ["exact-match", short], samples, run: () => "Paris" }));
await history.setBaseline();
const worse = await scoreOutputs({ metrics: ["exact-match", short], samples }, { fr: "Lyon" });
const comparison: Comparison = await history.check(worse, { gate: { min: { overall: 0.9 } } });
assert.equal(worse.overall, 0.5);
assert.equal(comparison.passed, false);
await assert.rejects(history.show("no-such-run"), InputError);

// A type that did not resolve would be `any`, and accept these.
// @ts-expect-error
comparison.verdict satisfies number;
// @ts-expect-error
defineMetric({ name: "wrong", options: 1, score: () => 1 });
