// Release 0.1.0 stored a trace as a list of steps, told apart by their titles. Such a list is converted as it is read.
import { isJsonObject, tryParseJson, type Json } from "../values/json";
import { packTrace } from "./pack";
import type { Part, Trace } from "./schema";
import { newSpan, said, Tracer, type Span, type TraceMessage } from "./spans";
import { setToolResult, toolSpan } from "./tool-spans";

interface Step {
  kind: string;
  title: string;
  detail?: string;
  failed?: boolean;
  callId?: string;
}

/** Tool calls that were made one after the other, and the results that came before the next call. */
interface Round {
  calls: Span[];
  results: Step[];
}

function setResult(span: Span, { kind, detail = "" }: Step): void {
  setToolResult(span, detail, kind === "tool_blocked" ? "blocked" : undefined);
}

/**
 * Results answer their round's last calls in order, since some calls never get one. Any more answer the calls that
 * were left open, the newest first, as when a subagent ends. Gives the results that answer no call.
 */
function pairByPosition(rounds: Round[]): Step[] {
  const open: Span[] = [];
  return rounds.flatMap(({ calls, results }) => {
    const unanswered = calls.filter(({ output }) => output.length === 0);
    const answered = unanswered.splice(Math.max(0, unanswered.length - results.length));
    const unpaired = results.filter((result, index) => {
      const call = answered[index] ?? open.pop();
      if (call) setResult(call, result);
      return !call;
    });
    open.push(...unanswered);
    return unpaired;
  });
}

function addPart(span: Span, part: Part): void {
  (span.output[0] ??= { role: "assistant", parts: [] }).parts.push(part);
}

function readResponse(call: Span, { title, detail }: Step): void {
  const status = /^HTTP (\d+)$/.exec(title)?.[1];
  if (call.kind === "other")
    Object.assign(call, status ? { kind: "agent", name: "App" } : { kind: "model", name: "Model" });
  if (status || title === "Reply") {
    call.response = { status: status ? Number(status) : undefined, body: detail };
    return;
  }
  if (title === "Cut off at the token limit") call.truncated = true;
  else call.finishReason = title.replace(/^Finished: /, "");
  if (detail) addPart(call, { type: "text", text: detail });
}

const ROLES = new Map<Json | undefined, TraceMessage["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["assistant", "assistant"],
  ["model", "assistant"],
]);

function textsIn(content: Json | undefined): string[] {
  if (Array.isArray(content)) return content.flatMap(textsIn);
  if (isJsonObject(content)) return textsIn(content.content ?? content.parts ?? content.text);
  return typeof content === "string" ? [content] : [];
}

/** Only the request, as OpenAI, Anthropic or Google takes it, says what a model was told. */
function promptIn(body = ""): TraceMessage[] {
  const request = tryParseJson(body);
  if (!isJsonObject(request)) return [];
  const system = { role: "system", content: request.system ?? request.systemInstruction ?? null };
  return [system, request.messages ?? request.contents].flat().flatMap((message) => {
    const texts = textsIn(message);
    return isJsonObject(message) && texts.length > 0 ? said(ROLES.get(message.role) ?? "user", ...texts) : [];
  });
}

function convert(steps: Step[], withBodies: boolean): Trace {
  const tracer = new Tracer();
  const { root } = tracer;
  const hidden: NonNullable<Trace["hidden"]> = [];
  const byCallId = new Map<string | undefined, Span>();
  let round: Round = { calls: [], results: [] };
  const rounds = [round];
  let retries: NonNullable<Span["notes"]> = [];
  let call: Span | undefined;
  let workspace = root;
  let turns = 0;
  let lastKind = "";

  for (const step of steps) {
    const { kind, title, detail: text = "", failed, callId } = step;
    const add = (spanKind: Span["kind"], fields?: Partial<Span>, parent?: Span) =>
      tracer.add(newSpan(spanKind, title, fields), parent);
    switch (kind) {
      case "user":
      case "assistant":
        if (tracer.open === root) tracer.open = add("agent", { code: "turn", name: `Turn ${++turns}` });
        if (title !== "Agent") tracer.open.input.push(...said(kind, text));
        else [tracer.open.output, tracer.open, call] = [said(kind, text), root, undefined];
        break;
      case "refusal":
        retries.push({ code: "retried", text: `${title}. ${text}` });
        continue;
      case "request": {
        const [method = "", ...url] = title.split(" ");
        call = (lastKind === "tool_call" && round.calls.at(-1)) || add("other", { name: "Request" });
        call.request = { method, url: url.join(" "), body: withBodies ? step.detail : undefined };
        if (retries.length > 0) [call.notes, retries] = [retries, []];
        break;
      }
      case "response":
        readResponse(call ?? root, step);
        break;
      case "reasoning":
        addPart(call ?? add("model"), { type: "reasoning", text });
        break;
      case "message":
        add("model", { code: "message", name: "Message", output: said("assistant", text) });
        break;
      case "tool_call": {
        if (round.results.length > 0) rounds.push((round = { calls: [], results: [] }));
        const span = tracer.add({ ...toolSpan(title, text, callId), status: failed ? "failed" : undefined });
        round.calls.push(span);
        if (callId) byCallId.set(callId, span);
        break;
      }
      case "tool_result":
      case "tool_blocked": {
        const span = byCallId.get(callId);
        if (span) setResult(span, step);
        else round.results.push(step);
        break;
      }
      case "tools_unused":
      case "tools_unknown":
        if (root.tools !== "unknown") root.tools = kind === "tools_unused" ? "unused" : "unknown";
        break;
      case "stand_in":
        add("other", { code: kind }, root);
        break;
      case "workspace":
        workspace = add("other", { code: kind, output: said("tool", text) }, root);
        break;
      case "file":
      case "binary_file":
      case "removed_file":
        addPart(workspace, { type: kind, name: title, text });
        break;
      case "validation": {
        const status = title === "passed" ? undefined : title === "failed" ? "failed" : "skipped";
        add("other", { code: kind, name: "Validation", status, output: said("tool", text) }, root);
        break;
      }
      case "hidden_key":
      case "hidden_secret":
        // Its places were counted in another order. This one is never found, so grading asks for a new attempt.
        hidden.push({ name: title, isKey: kind === "hidden_key", places: [Number.MAX_SAFE_INTEGER] });
        break;
      default:
        ((call ?? root).notes ??= []).push({
          code: title.startsWith("Not sent") ? "not_sent" : "other",
          text: text ? `${title}. ${text}` : title,
        });
    }
    lastKind = kind;
  }

  for (const { title, detail = "" } of pairByPosition(rounds))
    tracer.add(newSpan("other", title, { output: said("tool", detail) }), root);
  // Later calls repeat this one's messages, and what they add has steps of its own.
  const first = tracer.spans.find(({ kind }) => kind === "model");
  if (first) first.input = promptIn(first.request?.body);
  if (retries.length > 0) root.notes = [...(root.notes ?? []), ...retries];
  const trace = packTrace(steps.length > 0 ? tracer.spans : []);
  return hidden.length > 0 ? { ...trace, hidden } : trace;
}

/** Packing the requests is most of the work, so a reader that shows none passes `withBodies: false`. */
export const upgradeTrace = (stored: Trace | Step[], { withBodies = true } = {}): Trace =>
  Array.isArray(stored) ? convert(stored, withBodies) : stored;
