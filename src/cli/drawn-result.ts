import { type Screen, screenOf } from "../render/terminal.ts";
import type { Result } from "./output.ts";

const CODE_BLOCK_WIDTH = 100;

/** For a result whose Markdown is its terminal form, in a code block. */
export function drawn(
  draw: (screen: Screen, withText: boolean) => Promise<string>,
): Pick<Result, "table" | "markdown"> {
  return {
    table: (screen) => draw(screen, true),
    markdown: async (withText) =>
      (await import("../render/markdown.ts")).codeBlock(await draw(screenOf(CODE_BLOCK_WIDTH, false), withText)),
  };
}
