// A span and its descendants, read from top to bottom as one conversation in which nothing is said twice.
import type { Part } from "@/lib/core/trace/schema";
import { partsOf, type Span, type TraceMessage } from "@/lib/core/trace/spans";
import type { Tone } from "../ui/tone";
import type { SpanNode } from "./span-nodes";

export interface ToolEntry {
  type: "tool";
  name: string;
  call?: Part;
  result?: Part;
  span?: Span;
}

/** `part` names it in a highlight: its span, and its place in that span. */
export type Entry = { isNested?: boolean; part?: string } & (
  | { type: "text" | "reasoning" | "attachment"; role: TraceMessage["role"]; text: string }
  | { type: "passages" | "files"; parts: Part[] }
  | { type: "notice"; tone: Tone; text: string }
  | { type: "step"; span: Span }
  | ToolEntry
);

/** A result joins the call with its id or, with no id, the first of its name that has none. */
function entriesOf(messages: TraceMessage[]): Entry[] {
  const entries: Entry[] = [];
  const unanswered = new Map<string | undefined, ToolEntry[]>();

  for (const { role, parts } of messages)
    for (const part of parts) {
      const { type, text, name = "Tool", callId = name } = part;
      if (type === "text" && text === "" && parts.length > 1) continue;
      if (type === "text" || type === "reasoning" || type === "attachment")
        entries.push({ type, role, text });
      else if (type === "tool_call") {
        const entry: ToolEntry = { type: "tool", name, call: part };
        entries.push(entry);
        unanswered.set(callId, [...(unanswered.get(callId) ?? []), entry]);
      } else if (type === "tool_result") {
        const call = unanswered.get(callId)?.shift();
        if (call) call.result = part;
        else entries.push({ type: "tool", name, result: part });
      } else {
        const [list, last] = [type === "passage" ? "passages" : "files", entries.at(-1)] as const;
        if (last?.type === list) last.parts.push(part);
        else entries.push({ type: list, parts: [part] });
      }
    }
  return entries;
}

const TOOL_NOTICES = { unused: "No tool was called.", unknown: "Its tool calls are not known." };

const notice = (tone: Tone, text: string | false | undefined): Entry[] =>
  text ? [{ type: "notice", tone, text }] : [];

/** What a span shows above its descendants. `isInputNew` is false where the input only repeats the conversation. */
function opening(span: Span, isInputNew: boolean): Entry[] {
  const { kind, name, input, output, notes = [] } = span;
  const noted = notes.flatMap(({ code, text }) => notice(code === "other" ? "neutral" : "warn", text));
  if (kind === "other") return [{ type: "step", span }, ...noted];
  if (kind !== "tool") return [...(isInputNew ? entriesOf(input) : []), ...noted];

  const [call, result] = [input, output].map((messages) => messages[0]?.parts[0]);
  return [{ type: "tool", name, call, result, span }, ...noted];
}

/** What a span shows below its descendants. */
function closing({ kind, output, tools, truncated, error }: Span): Entry[] {
  // A step draws its own text.
  const said =
    kind === "tool" ? [] : entriesOf(output).filter(({ type }) => kind !== "other" || type !== "text");
  return [
    ...(kind === "retrieval" && said.length === 0 ? notice("neutral", "No passage was retrieved.") : said),
    ...notice("warn", truncated && "Cut off at the token limit."),
    ...notice(tools === "unknown" ? "warn" : "neutral", tools && TOOL_NOTICES[tools]),
    ...notice("warn", error),
  ];
}

/** The tools that a model asks for are the spans that follow it. */
function withItsTools(nodes: SpanNode[], { span, parent, index, end }: SpanNode): SpanNode[] {
  const asksForTools = span.kind === "model" && partsOf(span.output, "tool_call").length > 0;
  for (
    let next = nodes[end];
    asksForTools && next?.span.kind === "tool" && next.parent === parent;
    next = nodes[end]
  )
    end = next.end;
  return nodes.slice(index, end);
}

/** What the first model was told, as far as no span above it says so: its system prompt, or all of it. */
function promptOf(nodes: SpanNode[]): TraceMessage[] {
  const first = nodes.findIndex(({ span }) => span.kind === "model" && span.input.length > 0);
  if (first <= 0) return [];
  const told = nodes.slice(0, first).flatMap(({ span }) => (span.kind === "agent" ? span.input : []));
  const isTold = (role: string) => told.some((message) => message.role === role);
  const prompt = nodes[first]?.span.input ?? [];
  return isTold("user") ? prompt.filter(({ role }) => role === "system" && !isTold(role)) : prompt;
}

const named = (entries: Entry[], part: string): Entry[] =>
  entries.map((entry, index) => ({ ...entry, part: `${part} ${index + 1}` }));

const callKey = (call: Part | undefined) => `${call?.name} ${call?.text}`;

/** `history` counts the entries at its start that are the input of a chosen span that repeats the conversation. */
export function transcriptOf(allNodes: SpanNode[], chosen: SpanNode): { entries: Entry[]; history: number } {
  const nodes = withItsTools(allNodes, chosen);
  const spanned = new Set(
    nodes.flatMap(({ span }) => (span.kind === "tool" ? partsOf(span.input, "tool_call").map(callKey) : [])),
  );
  const prompt = named(entriesOf(promptOf(nodes)), "prompt");
  const entries = [...prompt];
  const open: SpanNode[] = [];
  let toolsOpen = 0;
  /** An answer or an error is handed up from span to span. This is the last of each type, and who gave it. */
  const last = new Map<Entry["type"], { text: string; node: SpanNode }>();

  function isRepeat(entry: Entry, node: SpanNode): boolean {
    if (entry.type === "tool") return spanned.has(callKey(entry.call));
    if (!("text" in entry)) return false;
    const before = last.get(entry.type);
    const text = entry.text.trim();
    last.set(entry.type, { text, node });
    return before?.text === text && before.node.index > node.index;
  }

  function add(added: Entry[]) {
    for (const entry of added) entries.push({ ...entry, isNested: toolsOpen > 0 });
  }

  function closeBefore(index: number) {
    for (let node = open.at(-1); node && node.end <= index; node = open.at(-1)) {
      open.pop();
      if (node.span.kind === "tool") toolsOpen--;
      // An app reports its passages after its answer, but it read them first.
      const before = entries.at(-1);
      const isReported = node.span.kind === "retrieval" && node.span.startMs === undefined;
      const answer =
        isReported && before?.type === "text" && before.role === "assistant" ? entries.splice(-1) : [];
      add(named(closing(node.span), `span ${node.span.id} output`).filter((entry) => !isRepeat(entry, node)));
      entries.push(...answer);
    }
  }

  // What a simulated user says is in the turn that follows.
  for (const node of nodes.filter((each) => each === chosen || each.span.code !== "simulated_user")) {
    closeBefore(node.index);
    add(
      named(opening(node.span, node === chosen || node.span.kind !== "model"), `span ${node.span.id} input`),
    );
    open.push(node);
    if (node.span.kind === "tool") toolsOpen++;
  }
  closeBefore(Infinity);
  // The root of a production trace may carry all the earlier turns of its conversation.
  const hasHistory = chosen.span.kind === "model" || (chosen.span.code === "turn" && !chosen.parent);
  return { entries, history: hasHistory ? prompt.length + entriesOf(chosen.span.input).length : 0 };
}
