import wrapAnsi from "wrap-ansi";
import type { Screen } from "./terminal.ts";

/** `text` after `lead`, wrapped to the screen, with later lines indented by `indent` columns. */
export function wrapped(screen: Screen, lead: string, text: string, indent = lead.length): string[] {
  const width = screen.width - indent;
  const fits = text.length <= width && /^[ -~]*$/.test(text);
  const lines = fits ? [text] : wrapAnsi(text, width, { hard: true }).split("\n");
  return lines.map((line, index) => (index === 0 ? lead : " ".repeat(indent)) + line);
}
