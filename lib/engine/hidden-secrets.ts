// An attempt is stored with `[key]` in place of each secret that it quotes. Its trace says which secret stood in
// which of those places, so that it can still be graded as the agent gave it.
import { invalid } from "@/lib/core/errors";
import type { TraceStep } from "@/lib/core/experiment/attempts";
import { isJsonNumber, isJsonObject, tryParseJson, type Json } from "@/lib/core/values/json";
import type { Output } from "./calls/answer";
import type { Completed } from "./calls/call";
import { HIDDEN, secretFinder, withoutSecrets, type Secret } from "./calls/hide-secrets";

/** Gives the text that was hidden in a place, if it can still be had. `name` is its secret's. */
export type FindHidden = (place: number, name: string) => string | undefined;

interface Reply {
  answer: Output;
  trace: TraceStep[];
}

/** No evaluator reads these, so what is hidden in them need not come back. */
const UNGRADED: TraceStep["kind"][] = ["request", "refusal", "response", "reasoning", "note", "workspace"];

/** A number can hold no `[key]`, so it is kept as a text that begins with this. */
const NUMBER = "the number ";

type Change = (text: string) => string;

function mapTexts(value: Json, change: Change): Json {
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (isJsonObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [change(key), mapTexts(item, change)]),
    );
  if (isJsonNumber(value)) {
    const changed = change(String(value));
    return changed === String(value) ? value : NUMBER + changed;
  }
  if (typeof value !== "string") return value;

  const changed = change(value);
  const number =
    changed !== value && changed.startsWith(NUMBER) && tryParseJson(changed.slice(NUMBER.length));
  return isJsonNumber(number) ? number : changed;
}

const mapBytes = (bytes: Buffer, change: Change) => Buffer.from(change(bytes.toString("latin1")), "latin1");

function mapStep(step: TraceStep, change: Change): TraceStep {
  const { kind, detail } = step;
  const title = change(step.title);
  if (detail === undefined) return { ...step, title };
  if (kind !== "binary_file") return { ...step, title, detail: change(detail) };
  return { ...step, title, detail: mapBytes(Buffer.from(detail, "base64"), change).toString("base64") };
}

/** Goes through all that evaluators read, always in the same order. The places of `[key]` are counted in it. */
function mapGraded({ answer, trace }: Reply, change: Change): Reply {
  const output = mapTexts(answer.output, change);
  const context = answer.context === undefined ? undefined : mapTexts(answer.context, change);
  return {
    answer: { output, context },
    trace: trace.map((step) => (UNGRADED.includes(step.kind) ? step : mapStep(step, change))),
  };
}

/** The attempt as it may be stored or shown. */
export function withSecretsHidden({ secrets = [], ...result }: Completed): Completed {
  if (secrets.length === 0) return result;
  const find = secretFinder(secrets);
  const forGood = (text: string) => withoutSecrets(text, secrets, find);
  const { answer, trace, artifacts, pauseReason } = result;
  const hidden = {
    ...result,
    pauseReason: pauseReason && forGood(pauseReason),
    artifacts:
      artifacts && new Map([...artifacts].map(([path, bytes]) => [forGood(path), mapBytes(bytes, forGood)])),
  };
  if ("failure" in answer) {
    const failure = { ...answer.failure, message: forGood(answer.failure.message) };
    return { ...hidden, answer: { failure }, trace: trace.map((step) => mapStep(step, forGood)) };
  }

  const texts: string[] = [];
  const notes = new Map<string, TraceStep & { places: number[] }>();
  function hide(found: string, secret: Secret | undefined): string {
    if (secret) {
      const { name, isKey } = secret;
      const note = notes.get(name) ?? {
        kind: isKey ? "hidden_key" : "hidden_secret",
        title: name,
        places: [],
      };
      note.places.push(texts.length);
      notes.set(name, note);
    }
    texts.push(found);
    return HIDDEN;
  }
  const reply = mapGraded({ answer, trace }, (text) => find(text, hide));
  const steps = reply.trace.map((step) => (UNGRADED.includes(step.kind) ? mapStep(step, forGood) : step));
  return {
    ...hidden,
    answer: reply.answer,
    trace: [...steps, ...notes.values()],
    hiddenTexts: notes.size > 0 ? texts : undefined,
  };
}

export const isHiddenStep = ({ kind }: TraceStep) => kind === "hidden_key" || kind === "hidden_secret";

/** A stored reply as the agent gave it, and the secrets that were put back. Throws where one cannot be had. */
export function withSecretsRestored(
  stored: Reply,
  findHidden: FindHidden,
  { withKeys }: { withKeys: boolean },
) {
  const byPlace = new Map<number, Secret>();
  for (const { kind, title: name, places = [-1] } of stored.trace.filter(isHiddenStep)) {
    const isKey = kind === "hidden_key";
    for (const place of isKey && !withKeys ? [] : places) {
      const value = findHidden(place, name);
      if (value === undefined)
        throw invalid(
          `The reply quoted ${name}, which was not kept, so it cannot be graded. Run the case again.`,
        );
      byPlace.set(place, { value, name, isKey });
    }
  }

  let place = 0;
  const reply = mapGraded(stored, (text) =>
    text.replaceAll(HIDDEN, () => byPlace.get(place++)?.value ?? HIDDEN),
  );
  const secrets = new Map([...byPlace.values()].map((secret) => [secret.value, secret]));
  return { ...reply, secrets: [...secrets.values()] };
}
