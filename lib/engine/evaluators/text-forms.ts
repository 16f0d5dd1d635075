// The forms in which checks compare texts.
import { caseFold } from "unicode-case-folding";

/** Normalizes accents and line ends, so that their encoding does not matter. */
export function exactForm(text: string, ignoreCase = false): string {
  const normal = text.normalize("NFC").replaceAll("\r\n", "\n");
  return ignoreCase ? caseFold(normal).normalize("NFC") : normal;
}

const TYPOGRAPHY: [RegExp, string][] = [
  [/[\u2018-\u201b\u02bc]/g, "'"],
  [/[\u201c-\u201f]/g, '"'],
  // A dash that stands between words is no hyphen.
  [/[\u2010-\u2012\u2212]|(?<!\s)\u2013/g, "-"],
  [/\u2026/g, "..."],
  [/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " "],
  [/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, ""],
];

/** Normalizes text as a person reads it: curly quotes, no-break spaces and the like become their plain forms. */
function readingForm(text: string, ignoreCase = false): string {
  const plain = TYPOGRAPHY.reduce((result, [marks, form]) => result.replace(marks, form), text);
  return exactForm(plain, ignoreCase);
}

/** The normalization to use when looking for this text. A text of only punctuation must match exactly. */
export const formFor = (wanted: string) => (/[\p{L}\p{N}]/u.test(wanted) ? readingForm : exactForm);
