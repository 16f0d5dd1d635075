// A spreadsheet runs a CSV cell that starts with one of these as a formula, unless an apostrophe comes first.
const RISKY = /^'*\s*[=+\-@]|^'*[\t\r]/;

const PLAIN_NUMBER = /^-\d+(\.\d+)?$/;

export function guard(text: string): string {
  return RISKY.test(text) && !PLAIN_NUMBER.test(text) ? `'${text}` : text;
}

/** Undoes exactly what `guard` did. */
export function unguard(text: string): string {
  return text.startsWith("'") && guard(text.slice(1)) === text ? text.slice(1) : text;
}
