import type { Part } from "@/lib/core/trace/schema";
import { tryParseJson } from "@/lib/core/values/json";
import { failure, type Answer, type Output } from "./answer";
import { REASONING_EXHAUSTED } from "./finish-reason";

// Many servers leave a model's reasoning in its text, between tags.

const TAG_OR_FENCE = /<(\/?)(think|THINK|thinking|thought)>|\[(\/?)(THINK)\]|```/g;

/** Whether the answer only quotes a tag, or names it in the middle of a sentence. */
function isMention(text: string, start: number, end: number, isClosing: boolean): boolean {
  const before = text.slice(Math.max(0, start - 2), start);
  const after = text.slice(end, end + 2);
  if (/[`"'“]$/.test(before) && /^[`"'”]/.test(after)) return true;
  if (!isClosing && /[`"'“]$/.test(before)) return true;
  return /[\w,:] $/.test(before) && (!isClosing || /^( [a-z]|[.,]|$)/.test(after));
}

interface Split {
  text: string;
  reasoning: string[];
  /** The text ends inside its reasoning. */
  isUnclosed: boolean;
}

export function splitReasoning(whole: string): Split {
  const untouched = { text: whole, reasoning: [], isUnclosed: false };
  if (!/think|thought/i.test(whole) || tryParseJson(whole) !== undefined) return untouched;

  const kept: string[] = [];
  const reasoning: string[] = [];
  let from = 0;
  let openTag: string | undefined;
  let isInFence = false;
  let hasOwnMarkup = false;
  const answerStart = whole.search(/\S/);

  for (const match of whole.matchAll(TAG_OR_FENCE)) {
    const tag = match[2] ?? match[4];
    const isClosing = !!(match[1] || match[3]);
    const end = match.index + match[0].length;
    if (openTag) {
      if (!isClosing || tag !== openTag) continue;
    } else {
      if (!tag) isInFence = !isInFence;
      if (!tag || isInFence || isMention(whole, match.index, end, isClosing)) continue;
      // Further on in an answer, the longer tags are more likely to be its own markup.
      if (tag.toLowerCase() !== "think" && (isClosing ? hasOwnMarkup : match.index > answerStart)) {
        hasOwnMarkup = true;
        continue;
      }
      // A chat template may open the reasoning itself, so that the text has only the closing tag.
      if (isClosing && kept.length + reasoning.length > 0) continue;
    }
    const piece = whole.slice(from, match.index);
    if (isClosing) reasoning.push(piece);
    else kept.push(piece);
    openTag = isClosing ? undefined : tag;
    from = end;
  }
  if (from === 0) return untouched;

  (openTag ? reasoning : kept).push(whole.slice(from));
  return { text: kept.join("").trim(), reasoning, isUnclosed: !!openTag };
}

export function reasoningParts(texts: string[]): Part[] {
  return texts.filter((text) => text.trim() !== "").map((text) => ({ type: "reasoning", text: text.trim() }));
}

/** The answer without the reasoning in its text, and that reasoning for the trace. */
export function withoutReasoning(given: Output): { answer: Answer; parts: Part[] } {
  if (typeof given.output !== "string") return { answer: given, parts: [] };

  const { text, reasoning, isUnclosed } = splitReasoning(given.output);
  const parts = reasoningParts(reasoning);
  if (given.truncated && text.trim() === "") return { answer: { failure: REASONING_EXHAUSTED }, parts };
  if (isUnclosed && text === "")
    return { answer: failure("no_output", "The reply ends inside its reasoning, with no answer."), parts };
  return { answer: { ...given, output: text }, parts };
}
