import { diffArrays } from "diff";
import { inert, type Screen } from "./terminal.ts";

/** A number, a word, a run of spaces, or any other single character, which includes each CJK one. */
const TOKEN = /\p{N}+(?:[.,]\p{N}+)+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}])+|\s+|./gsu;
const MOST_EDITS = 400;
const CONTEXT = 30;

interface Piece {
  text: string;
  changed: boolean;
}

/** Both texts with their changed words marked, each cut to about `room` characters around what changed. */
export function highlightChanges(before: string, after: string, room: number, screen: Screen): [string, string] {
  const [removed, added] = piecesOf(before, after);
  const { paint, hasColour } = screen;
  return [
    written(shortened(removed, room), (text) => (hasColour ? paint.inverse(paint.red(text)) : `[-${text}-]`)),
    written(shortened(added, room), (text) => (hasColour ? paint.inverse(paint.green(text)) : `{+${text}+}`)),
  ];
}

function piecesOf(before: string, after: string): [Piece[], Piece[]] {
  const parts = diffArrays(before.match(TOKEN) ?? [], after.match(TOKEN) ?? [], { maxEditLength: MOST_EDITS });
  const side = (other: "added" | "removed"): Piece[] => {
    const pieces: Piece[] = [];
    for (const part of parts!.filter((known) => !known[other])) {
      const piece = { text: part.value.join(""), changed: part.added || part.removed };
      // Changed words with only a space between them read better as one change.
      if (piece.changed && pieces.at(-1)?.text === " " && pieces.at(-2)?.changed)
        piece.text = pieces.pop()!.text + piece.text;
      if (pieces.at(-1)?.changed === piece.changed) pieces.at(-1)!.text += piece.text;
      else pieces.push(piece);
    }
    return pieces;
  };
  const sides = parts === undefined ? null : ([side("added"), side("removed")] as [Piece[], Piece[]]);
  // In two long texts that have little in common, marks on nearly every word would only hide them.
  const isRewrite =
    sides === null ||
    (sides[0].length + sides[1].length > 12 && keptShare(sides[0], before) < 0.6 && keptShare(sides[1], after) < 0.6);
  return isRewrite ? [[{ text: before, changed: false }], [{ text: after, changed: false }]] : sides;
}

function keptShare(pieces: readonly Piece[], whole: string): number {
  return pieces.reduce((kept, { text, changed }) => kept + (changed ? 0 : text.length), 0) / whole.length;
}

/** Keeps both ends: an answer often comes last. */
export function withoutMiddle(text: string, room: number): string {
  return text.length <= room ? text : `${text.slice(0, room / 2)} … ${text.slice(-room / 2 + 3)}`.toWellFormed();
}

function shortened(pieces: readonly Piece[], room: number): Piece[] {
  const length = (list: readonly Piece[]): number => list.reduce((total, { text }) => total + text.length, 0);
  if (length(pieces) <= room) return [...pieces];
  if (pieces.length === 1) return [{ ...pieces[0]!, text: withoutMiddle(pieces[0]!.text, room) }];
  const trimmed = pieces.map(({ text, changed }) => ({
    changed,
    text: withoutMiddle(text, changed ? room / 2 : 2 * CONTEXT),
  }));
  if (length(trimmed) <= room) return trimmed;
  const within = (list: readonly Piece[]): Piece[] => {
    let used = 0;
    return list.filter(({ text }) => {
      const fits = used < room * 0.4;
      used += text.length;
      return fits;
    });
  };
  const head = within(trimmed);
  const tail = within(trimmed.slice(head.length).reverse()).reverse();
  return head.length + tail.length === trimmed.length ? trimmed : [...head, { text: " … ", changed: false }, ...tail];
}

function written(pieces: readonly Piece[], mark: (text: string) => string): string {
  return pieces.map(({ text, changed }) => (changed ? mark(inert(text)) : inert(text))).join("");
}
