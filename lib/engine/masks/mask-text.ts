import type { Finder, Match } from "./finders";

export interface Masker {
  find: Finder;
  /** The same stand-in for the same text, and another for any other. */
  pseudonymOf(text: string): string;
  /** Whether a value tells people, sessions or calls apart. It is asked only of one that has a match. */
  isId(value: string, key: string): boolean;
}

/** Shorter whole numbers are counts and settings, which a pattern for digits must not turn into text. */
const LONG_INTEGER = /^\d{7,}$/;

/** The text with each match replaced. An id that has a match becomes a pseudonym, so that two never merge. */
export function maskText(text: string, masker: Masker, key = ""): string {
  if (isJsonText(text)) return maskJson(text, masker);
  const matches = [...findEscaped(text, masker.find), ...masker.find(text)];
  if (matches.length === 0) return text;
  return masker.isId(text, key) ? masker.pseudonymOf(text) : replaceMatches(text, matches);
}

/** Gives undefined for a number that stays as it is. */
export function maskNumber(digits: string, masker: Masker, key: string): string | undefined {
  const masked = LONG_INTEGER.test(digits) ? maskText(digits, masker, key) : digits;
  return masked === digits ? undefined : masked;
}

/** A field's name that has a match becomes a pseudonym, since two fields cannot share a name. */
export function maskKey(key: string, masker: Masker): string {
  return maskText(key, masker) === key ? key : masker.pseudonymOf(key);
}

/** Matches that overlap become one, so that no part of either is left. */
function replaceMatches(text: string, matches: Match[]): string {
  let masked = "";
  let from = 0;
  for (const { start, end, name } of matches.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= from) masked += `${text.slice(from, start)}[${name}]`;
    from = Math.max(from, end);
  }
  return masked + text.slice(from);
}

function isJsonText(text: string): boolean {
  if (!/^\s*[[{"]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Masks each string and number by itself, and leaves the rest as it was written, so that the JSON stays valid. */
function maskJson(json: string, masker: Masker): string {
  const tokenStart = /"|-?\d[\d.eE+-]*/g;
  const colon = /\s*:/y;
  let masked = "";
  let from = 0;
  let key = "";

  for (let found; (found = tokenStart.exec(json));) {
    let replacement;
    if (found[0] === '"') {
      colon.lastIndex = tokenStart.lastIndex = endOfString(json, found.index);
      const text = JSON.parse(json.slice(found.index, tokenStart.lastIndex)) as string;
      const isKey = colon.test(json);
      if (isKey) key = text;
      const result = isKey ? maskKey(text, masker) : maskText(text, masker, key);
      if (result !== text) replacement = result;
    } else replacement = maskNumber(found[0], masker, key);

    if (replacement === undefined) continue;
    masked += json.slice(from, found.index) + JSON.stringify(replacement);
    from = tokenStart.lastIndex;
  }
  return masked + json.slice(from);
}

function endOfString(json: string, start: number): number {
  let end = start + 1;
  while (json[end] !== '"') end += json[end] === "\\" ? 2 : 1;
  return end + 1;
}

const ESCAPE = /\\{1,16}(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|([nrt"'/]))/g;

const ESCAPED: Record<string, string | undefined> = { n: "\n", r: "\r", t: "\t" };

/** Finds what escapes hide in a text that is no whole JSON: one that was cut short, or is quoted in a sentence. */
function findEscaped(text: string, find: Finder): Match[] {
  if (!text.includes("\\")) return [];
  // For each escape: its place in the plain text, and how much longer the original is up to its end.
  const shifts: [place: number, extra: number][] = [];
  let extra = 0;
  const plain = text.replace(ESCAPE, (escape, unit?: string, byte?: string, letter = "", index = 0) => {
    shifts.push([index - extra, (extra += escape.length - 1)]);
    const hex = unit ?? byte;
    return hex ? String.fromCharCode(parseInt(hex, 16)) : (ESCAPED[letter] ?? letter);
  });

  function original(place: number): number {
    let low = 0;
    let high = shifts.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((shifts[middle]?.[0] ?? 0) < place) low = middle + 1;
      else high = middle;
    }
    return place + (shifts[low - 1]?.[1] ?? 0);
  }
  return find(plain).map(({ start, end, name }) => ({ start: original(start), end: original(end), name }));
}
