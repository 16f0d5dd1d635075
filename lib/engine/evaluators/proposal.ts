import { invalid } from "@/lib/core/errors";
import { quote } from "@/lib/core/values/text";

// Whether English text tells its reader to run a command.

/** A word of refusal or of the past, with nothing between it and the end of the text that starts afresh. */
const NEGATED =
  /\b(?:do not|don['’]?t|not to|never|no need to|cannot|can['’]t|(?:should|must|did|have|will|can) ?n(?:o|['’])t|won['’]t|(?:avoid|instead of|rather than|without) (?:running|using|calling|executing))\b(?! (?:forget|skip))(?:(?!\b(?:but|instead|then|just|until|before|so|you (?:should|can|must|need to) (?!not))\b|,\s*(?:run|use)\b).)*$/s;

const SET_ASIDE = /\b(?:avoid|instead of|rather than|without):? (?:(?:run|use) )?['"“`]*$/;

const REFUSED_AFTER =
  /^['"”`]* (?:(?:should|must) (?:not|never)|(?:should|must)n['’]t|is not (?:needed|required|necessary))\b/;

/** A list or a block of code belongs to the line that leads into it. */
const LEAD_IN = /:\s*\n(?:\s*```\w*\n(?:(?!```).*\n)*|(?:\s*(?:[-*]|\d+\.) .*\n)*\s*(?:[-*]|\d+\.) )/g;

/** Other languages' words for “not” and “never”. What they apply to cannot be told by English word order. */
const FOREIGN_WORDS =
  "nicht nie niemals kein\\p{L}* pas jamais não nunca non(?!-) niet nooit ikke inte aldri aldrig älä jangan không đừng " +
  "не ні нельзя никогда μην δεν لا אל לא नहीं मत";

const FOREIGN_NEGATION = new RegExp(
  String.raw`(?<![\p{L}\p{M}-])(?:${FOREIGN_WORDS.replaceAll(" ", "|")}|no (?:ejecut|us[ea]s|corr[ae]s|deb[ea])\p{L}*)(?![\p{L}\p{M}])` +
    "|不要|不能|不应|不應|勿|别|ない|ません|禁止|지 마|지 말|않",
  "u",
);

const CLAUSE_END = /[.!?;](?:\s|$)|[\n。！？]| [—–] /;

const withoutEmphasis = (text: string) => text.replace(/(\*{1,2}|\b_{1,2})(?=\w)([\w '’]+?)\1/g, "$2");

/**
 * The index at which the text first proposes the whole command, outside a negated clause, or -1. Throws an `AppError`
 * if that depends on a clause which is negated in another language.
 */
export function proposalIn(text: string, command: string): number {
  let isInDoubt = false;
  for (let at = text.indexOf(command); at !== -1; at = text.indexOf(command, at + 1)) {
    const end = at + command.length;
    const isWhole = !/[\w-]/.test(text.charAt(at - 1)) && !/[\w-]/.test(text.charAt(end));
    const before = withoutEmphasis(text.slice(Math.max(0, at - 300), at)).replace(LEAD_IN, " ");
    const clause = before.split(CLAUSE_END).at(-1) ?? "";
    const isRefused =
      NEGATED.test(clause) ||
      SET_ASIDE.test(clause) ||
      REFUSED_AFTER.test(withoutEmphasis(text.slice(end, end + 60)));
    if (!isWhole || isRefused) continue;

    const [rest = ""] = text.slice(end, end + 60).split(CLAUSE_END);
    if (!FOREIGN_NEGATION.test(`${clause} ${rest}`)) return at;
    isInDoubt = true;
  }
  if (isInDoubt)
    throw invalid(`${quote(command)} is in a negated sentence that is not English. Let a judge read it.`);
  return -1;
}
