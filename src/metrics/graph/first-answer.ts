import { findNodeAtLocation, parseTree } from "jsonc-parser";
import type { Attempt } from "../../model/metric.ts";
import { type Artifact, graphOf, ofKind } from "./state.ts";

const ARRAY_INDEX = /^(?:0|[1-9]\d{0,9})$/;

/** The answer that comes first in the saved state. */
export function firstAnswer(attempt: Attempt): Artifact | undefined {
  const graph = graphOf(attempt);
  const answers = ofKind(graph, "answer");
  // Parsing moves keys such as "7" to the front of a map, so then only the text still shows the order.
  if (!graph.fromMap || answers.length < 2 || !ARRAY_INDEX.test(answers[0]!.id)) return answers[0];
  if (typeof attempt.output !== "string") {
    throw new Error(
      "the first answer cannot be told, as a map with whole numbers for ids loses its order; save the state as a JSON string, or its artifacts as a list",
    );
  }
  const byId = new Map(answers.map((answer) => [answer.id, answer]));
  const members = findNodeAtLocation(parseTree(attempt.output)!, ["artifacts"])!.children!;
  return byId.get(members.map((member) => member.children![0]!.value).find((id) => byId.has(id)));
}
