// Arithmetic, code and file names often parse as Markdown, and would lose characters if rendered as such.

import type { MarkedToken, Token, Tokens } from "marked";

/** What may stand outside the marks of emphasis: a space, or the punctuation of a sentence. */
const BEFORE_EMPHASIS = /(^|[\s\p{Ps}\p{Pi}\p{Pd}"'¿¡、。，：；！？])$/u;
const AFTER_EMPHASIS = /^($|[\s\p{Pe}\p{Pf}\p{Pd}"'…、。，：；！？]|[.,:;!?](?![\p{L}\p{N}]))/u;

/** These scripts have no spaces to set bold words apart. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** False for `2*3*4`, `2**3**4`, `COUNT(*), SUM(*)` and `__init__`. `before` and `after` are the text around it. */
export function isEmphasis(
  { type, raw, text }: Tokens.Em | Tokens.Strong,
  before: string,
  after: string,
): boolean {
  if (/^[\p{Pe}/\\,]|^\.\p{L}/u.test(text)) return false;
  if (type === "em" ? !/\p{L}/u.test(text) : /^__\w+__$/.test(raw)) return false;
  if (type === "strong" && UNSPACED.test(before.slice(-1) + after.slice(0, 1))) return true;
  return BEFORE_EMPHASIS.test(before.slice(-1)) && AFTER_EMPHASIS.test(after);
}

const countLetters = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "").length;

/** Whether a block's marks are more likely part of what it says, as in `>= 5`, `- 5` and `2024. A good year`. */
export function isMeantAsText(token: MarkedToken): boolean {
  switch (token.type) {
    case "blockquote":
      return /^\s*>(?![\s>])|^\s*>\s*[\d$€£]/.test(token.raw);
    case "heading":
      return /^\s*# of\b/.test(token.raw);
    case "list":
      // A plus is a sign, or marks a line that was added.
      return (
        /^\s*(\+|\d{3})/.test(token.raw) || (token.items.length === 1 && /^\s*[-*]\s+\d/.test(token.raw))
      );
    case "table": {
      // The parser drops whatever a row has beyond the header's cells.
      const cells = [token.header, ...token.rows].flat();
      return countLetters(cells.map(({ text }) => text).join("")) < countLetters(token.raw);
    }
    default:
      return false;
  }
}

/** Whether the parser has left out a line, as it does with a second `[1]: …`. */
export function losesWords(text: string, tokens: Token[]): boolean {
  return countLetters(tokens.map(({ raw }) => raw).join("")) < countLetters(text);
}
