// A number as a model or a person writes it.
import { asText, type Json } from "@/lib/core/values/json";

/** Markdown's and LaTeX's marks, and quotation marks, around the number. */
const WRAPPED =
  /^(?:([*_`"'])(.+)\1|\$(.+)\$|[“‘](.+)[”’]|\\[([](.+)\\[)\]]|\\(?:boxed|text|textbf|mathbf)\{(.+)\})$/s;

const SIGN = "[+\\-−–]";

const CURRENCY = String.raw`\p{Sc}`;

/** A comma counts only between groups of thousands, so that "1,5" is never read as fifteen. */
const WHOLE = String.raw`[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|[1-9]\d{0,2}(?:[\u00a0\u2009\u202f]\d{3})+|\d*`;

const NUMBER = new RegExp(
  String.raw`^(?:(?<sign>${SIGN})?(?:${CURRENCY}\s?)?|${CURRENCY}\s?(?<innerSign>${SIGN}))` +
    String.raw`(?<whole>${WHOLE})(?:\.(?<fraction>\d*))?(?<exponent>e[+-]?\d{1,9})?(?:\s?(?:${CURRENCY}|(?<percent>%)))?$`,
  "iu",
);

const LONGEST = 400;

/** Strips the markup around a number, and the mark that ends its sentence. */
function unwrapped(given: string): string {
  const text = given.trim().replace(/[.!,;。]+$/, "");
  const inner = WRAPPED.exec(text)?.slice(2).find(Boolean);
  return inner === undefined ? text : unwrapped(inner);
}

export interface WrittenNumber {
  /** The number as JSON would write it, with every digit kept. */
  digits: string;
  isPercent: boolean;
  /** The currency's symbol, or an empty string. */
  currency: string;
}

export function numberIn(value: Json): WrittenNumber | undefined {
  const text = asText(value).trim();
  if (text.length > LONGEST) return undefined;

  // LaTeX writes \$, \% and {,}, and Markdown may stress the digits alone, as in $**29**.
  const plain = unwrapped(text)
    .replace(/\\(?=[$%])|\{(?=,\})|(?<=\{,)\}/g, "")
    .replace(/^(\D*)\*\*([^*]+)\*\*(?=\D*$)/, "$1$2");
  const {
    sign,
    innerSign,
    whole = "",
    fraction = "",
    exponent = "",
    percent,
  } = NUMBER.exec(plain)?.groups ?? {};
  if (!whole && !fraction) return undefined;

  const minus = (sign ?? innerSign ?? "+") === "+" ? "" : "-";
  const integer = whole.replace(/\D/g, "").replace(/^0+/, "") || "0";
  return {
    digits: `${minus}${integer}${fraction && `.${fraction}`}${exponent}`,
    isPercent: !!percent,
    currency: /\p{Sc}/u.exec(plain)?.[0] ?? "",
  };
}
