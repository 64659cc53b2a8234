import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { configureMetric } from "../src/metrics/configure.ts";
import { outcomes } from "./support/matching.ts";
import { project } from "./support/project.ts";

function score(settings, expected, output) {
  const { metric, definition } = configureMetric(settings);
  return metric.score({ expected, output, metadata: {} }, definition.options);
}

describe("numeric-match", () => {
  test.each([
    ["5", "", 0],
    ["5", "答えは5です", 1],
    ["5", "no number here", 0],
    ["42", "It is 41, no, 42.", 1],
    ["42", "42 or 41", 0],
    ["42", "**42**!", 1],
    ["42", "42.0", 1],
    ["42", "42.5", 0],
    ["1,200", "1200", 1],
    ["1200", "That makes $1,200.", 1],
    ["1234567.5", "1,234,567.50", 1],
    ["1234567", "₹12,34,567", 1],
    ["1200", "\\boxed{1{,}200}", 1],
    ["1200", "1\u202f200 €", 1],
    ["3", "1,2,3", 1],
    ["2345", "1,2345", 1],
    ["-5", "it is -5", 1],
    ["-5", "it is −5", 1],
    ["-5", "a loss: -$5", 1],
    ["-5", "答えは-5", 1],
    ["5", "it is -5", 0],
    ["-3", "-\\$3", 1],
    ["1234", "1,\\!234", 1],
    ["2", "1/2", 0],
    ["-0.75", "-\\frac{3}{4}", 1],
    ["1/4", "0.25", 1],
    ["2027", "on 3/4/2027", 1],
    ["5", "pages 3-5", 1],
    ["4", "GPT-4", 1],
    ["5", "- 5", 1],
    ["0", "-0", 1],
    ["0.5", "about .5", 1],
    ["5", "wait...5", 1],
    ["0.001", "1e-3", 1],
    ["$18 a day", "18", 1],
    ["9007199254740993", "9007199254740992", 0],
    ["9007199254740993", "9,007,199,254,740,993", 1],
  ])("expected %j, output %j: %d", (expected, output, result) => {
    expect(score("numeric-match", expected, output)).toBe(result);
  });

  test("the tolerance includes its edge, whatever floats make of it", () => {
    const within = (output) => score({ type: "numeric-match", tolerance: 0.01 }, "1.00", output);
    expect(["0.989", "0.99", "1.01", "1.011"].map(within)).toEqual([0, 1, 1, 0]);
  });

  test.each(["", "many", "3 or 4", "3,5"])("the ground truth %j is a failure", (expected) => {
    expect(() => score("numeric-match", expected, "3")).toThrow(/must hold exactly one/);
  });

  test("any amount matches itself as a US spreadsheet prints it, and never its neighbour", () => {
    fc.assert(
      fc.property(fc.integer({ min: -1e13, max: 1e13 }), (cents) => {
        const sentence = `So the total is ${(cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD" })}.`;
        expect(score("numeric-match", String(cents / 100), sentence)).toBe(1);
        expect(score("numeric-match", String((cents + 1) / 100), sentence)).toBe(0);
      }),
    );
  });
});

describe("options", () => {
  test.each([
    [{ type: "exact-match", ignore_case: true }, "Été", "éTÉ", 1],
    [{ type: "exact-match", trim: true }, "a ", "\n a\t", 1],
    [{ type: "exact-match", trim: true }, "a", "\u00a0a", 0],
    [{ type: "contains", ignore_case: true }, "PARIS", "in paris", 1],
    [{ type: "regex", ignore_case: true, trim: true }, "^yes$", " YES\n", 1],
    [{ type: "regex" }, "/api/orders", "GET /api/orders", 1],
    [{ type: "regex" }, "a\\\\A", "a\\A", 1],
    [{ type: "exact-match", extract: "A: (\\d+)" }, "42", "A: 3, no, A: 42 (step 7)", 1],
    [{ type: "exact-match", extract: "\\d+" }, "7", "A: 42 (step 7)", 1],
    [{ type: "exact-match", extract: "(.*)$" }, "last", "first\nlast", 1],
    [{ type: "exact-match", extract: "A: (.*)" }, "", "no answer", 0],
    [{ type: "rouge-l", extract: "/answer: (.*)/i" }, "red wine", "Hm. ANSWER: Red wine", 1],
    [{ type: "numeric-match", extract: "A:(.*)" }, "3", "A: 3\nchecked 2 times", 1],
    [{ type: "exact-match", extract: "Answer: (\\w)|\\((\\w)\\)" }, "B", "(B)", 1],
    [{ type: "exact-match", extract: "answer: (\\w)", ignore_case: true }, "b", "ANSWER: B", 1],
    [{ type: "exact-match" }, '{"a":[1]}', { a: [1] }, 1],
  ])("%j: expected %j, output %j", (settings, expected, output, result) => {
    expect(score(settings, expected, output)).toBe(result);
  });

  test("a pattern with the flag g gives every sample the same answer", () => {
    expect([1, 2, 3].map(() => score("regex", "/a/g", "a"))).toEqual([1, 1, 1]);
  });

  test.each(["[[:alpha:]]", "\\p{L}", "\\u{1F600}"])("%s, which JavaScript would misread, is a failure", (pattern) => {
    expect(() => score("regex", pattern, "a")).toThrow(/PCRE|flag u/);
  });
});

describe("rouge-l", () => {
  const tokens = (text) => {
    const cjk = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}]";
    return (
      text
        .normalize("NFC")
        .toLowerCase()
        .match(new RegExp(`${cjk}|(?:(?!${cjk})[\\p{L}\\p{N}\\p{M}])+`, "gu")) ?? []
    );
  };
  const byTheTable = (left, right) => {
    let row = Array(right.length + 1).fill(0);
    for (const token of left) {
      const next = [0];
      for (const [at, other] of right.entries())
        next.push(token === other ? row[at] + 1 : Math.max(row[at + 1], next[at]));
      row = next;
    }
    return left.length + right.length === 0 ? 1 : (2 * row.at(-1)) / (left.length + right.length);
  };

  test("equals the textbook algorithm", () => {
    const part = fc.constantFrom(
      "a ",
      "b ",
      "A",
      "ab ",
      "é",
      "e\u0301 ",
      "猫",
      "𠀋",
      "の",
      "𝒜",
      "7",
      "_",
      "👍",
      "\ud83d",
      "Я ",
      ". ",
    );
    const text = fc.array(part, { maxLength: 250, size: "max" }).map((parts) => parts.join(""));
    fc.assert(
      fc.property(text, text, (expected, output) => {
        expect(score("rouge-l", expected, output)).toBe(byTheTable(tokens(expected), tokens(output)));
      }),
      { numRuns: 400 },
    );
  });

  test("takes 10,000 tokens and fails on one more", () => {
    expect(score("rouge-l", "a ".repeat(10_000), "a ".repeat(10_000))).toBe(1);
    expect(() => score("rouge-l", "a ".repeat(10_001), "a ".repeat(10_001))).toThrow("more than 10,000 tokens");
  });
});

test("a pattern that runs away fails its own sample and no other", () => {
  const records = ["a+", "^(a+)+$", "b"].map((expected, id) => ({ id, expected, output: `${"a".repeat(60)}!` }));
  const report = project({ "run.jsonl": records }).json("score run.jsonl --metric regex", 4);
  expect(outcomes(report, "regex")).toEqual([1, "error", 0]);
  expect(report.failures[0].error).toContain("took too long");
});

test("a pattern in extract or in a schema is stopped too, and a megabyte does not stall edit-similarity", () => {
  const here = project({
    "short.jsonl": [{ id: "a", expected: "a", output: `"${"a".repeat(60)}!"` }],
    "long.jsonl": ["ab", "a👍"].map((pair, id) => ({ id, expected: "ba".repeat(5e5), output: pair.repeat(5e5) })),
  });
  const errors = (file, ...metrics) =>
    here
      .json(["score", file, ...metrics.flatMap((metric) => ["--metric", JSON.stringify(metric)])], 4)
      .failures.map(({ error }) => error);
  expect(
    errors(
      "short.jsonl",
      { type: "contains", extract: "(a+)+$" },
      { type: "json-schema", schema: { pattern: "(a+)+$" } },
    ),
  ).toEqual(Array(2).fill(expect.stringContaining("took too long")));
  expect(errors("long.jsonl", { type: "edit-similarity" })).toEqual(
    Array(2).fill(expect.stringContaining("more than 30,000")),
  );
});
