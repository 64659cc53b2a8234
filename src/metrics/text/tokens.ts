const SEPARATOR = 1;
const WORD_PART = 2;
const WHOLE_TOKEN = 3;

// Each code point is classified once, when it is first met. Until then its kind is 0.
const kinds = new Uint8Array(0x110000);

function classify(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  let kind = SEPARATOR;
  if (codePoint < 0x80) kind = /[a-z0-9]/i.test(character) ? WORD_PART : SEPARATOR;
  else if (/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u.test(character)) kind = WHOLE_TOKEN;
  else if (/[\p{L}\p{N}\p{M}]/u.test(character)) kind = WORD_PART;
  kinds[codePoint] = kind;
  return kind;
}

function foldForTokens(text: string): string {
  return text.normalize("NFC").toLowerCase();
}

/**
 * A text's tokens: runs of letters, digits and marks, and single Han, Hiragana and Katakana characters.
 * They are kept as places in the text, because making a string of each one is most of the cost of comparing texts.
 */
export class Tokens {
  count = 0;
  readonly hashes: Int32Array;
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;
  private text = "";

  constructor(private readonly limit: number) {
    this.hashes = new Int32Array(limit + 1);
    this.starts = new Int32Array(limit + 1);
    this.ends = new Int32Array(limit + 1);
  }

  /** Takes the place of the text read before. False when it has more tokens than the limit. */
  read(original: string): boolean {
    const text = foldForTokens(original);
    const { starts, ends, hashes, limit } = this;
    let count = 0;
    for (let at = 0; at < text.length; ) {
      const start = at;
      let hash = 0;
      let kind = WORD_PART;
      while (kind === WORD_PART && at < text.length) {
        const unit = text.charCodeAt(at);
        const codePoint = unit < 0xd800 ? unit : text.codePointAt(at)!;
        kind = kinds[codePoint] || classify(codePoint);
        // What ends a word is looked at again, as the start of the next token.
        if (kind !== WORD_PART && at > start) break;
        hash = (Math.imul(hash ^ codePoint, 0x9e3779b1) + 1) | 0;
        at += codePoint > 0xffff ? 2 : 1;
      }
      if (kinds[text.codePointAt(start)!] === SEPARATOR) continue;
      if (count === limit) return false;
      starts[count] = start;
      ends[count] = at;
      hashes[count++] = hash;
      if (kind === SEPARATOR && text.charCodeAt(at) < 0xd800) at += 1;
    }
    this.text = text;
    this.count = count;
    return true;
  }

  equals(index: number, other: Tokens, otherIndex: number): boolean {
    if (this.hashes[index] !== other.hashes[otherIndex]) return false;
    const start = this.starts[index]!;
    const otherStart = other.starts[otherIndex]!;
    const length = this.ends[index]! - start;
    if (length !== other.ends[otherIndex]! - otherStart) return false;
    for (let offset = 0; offset < length; offset += 1) {
      if (this.text.charCodeAt(start + offset) !== other.text.charCodeAt(otherStart + offset)) return false;
    }
    return true;
  }
}
