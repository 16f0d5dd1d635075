/** How digits may be grouped, and the decimal mark that goes with each. */
const GROUPED = [
  { pattern: /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/, group: /,/g },
  { pattern: /^[+-]?[1-9]\d{0,2}((\.\d{3})+,\d*|(\.\d{3}){2,})$/, group: /\./g },
  { pattern: /^[+-]?[1-9]\d{0,2}([ '’]\d{3})+([.,]\d*)?$/, group: /[ '’]/g },
];

/** Full-width characters from input methods, and the spaces that group digits. Superscripts stay: 5² is not 52. */
const WIDE_FORMS = /[\s\uFF01-\uFF5E]/g;

const PLAIN = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;

/** "1,250" is over a thousand to some people, and just over one to others. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/**
 * A number as a person types it into a field, with a decimal comma or with grouped digits. `unit`, such as "%",
 * may stand before or after it. Anything else gives null, and so does text that could mean two numbers.
 */
export function parseNumberInput(typed: string, unit = ""): number | null {
  let text = typed
    .replace(WIDE_FORMS, (char) => char.normalize("NFKC"))
    .replace("−", "-")
    .trim();
  if (unit && text.endsWith(unit)) text = text.slice(0, -unit.length).trim();
  else if (unit && text.startsWith(unit)) text = text.slice(unit.length).trim();
  if (AMBIGUOUS.test(text)) return null;

  const grouped = GROUPED.find(({ pattern }) => pattern.test(text));
  if (grouped) text = text.replace(grouped.group, "");
  const value = PLAIN.test(text) ? Number(text.replace(",", ".")) : NaN;
  return Number.isFinite(value) ? value : null;
}

/** What to tell someone whose text `parseNumberInput` refused. */
export function numberInputAdvice(typed: string): string {
  const [both] = typed.match(/(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d.,])/) ?? [];
  return both
    ? `That could be ${both.replace(",", "")} or ${Number(both.replace(",", "."))}. Type the one that you mean.`
    : "Enter a number.";
}
