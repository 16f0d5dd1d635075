import { z } from "zod";
import { connectionRef } from "@/lib/core/connection/model";
import { proxiedCall, PROXY_WAIT_SECONDS } from "@/lib/core/connection/proxy";
import { invalid } from "@/lib/core/errors";
import { isJsonObject, tryParseJson } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { line } from "@/lib/core/values/schemas";
import { chargeFor, type Usage } from "@/lib/engine/calls/charge";
import type { Endpoint, HttpReply } from "@/lib/engine/calls/endpoint";
import { hideSecrets } from "@/lib/engine/calls/hide-secrets";
import { CallError, type Problem } from "@/lib/engine/calls/problem";
import { exchange } from "@/lib/engine/calls/transport";
import { usageOf } from "@/lib/engine/calls/usage";
import { providerOf } from "@/lib/engine/providers/providers";
import { endpointFinder } from "../endpoints/endpoints";
import { checkCaps, checkPriced } from "../spend/caps";
import { recordPaidCall } from "../spend/record-calls";
import { useCase } from "../use-case";

const MODEL_CALL =
  /\/(chat\/completions|messages|embeddings|models\/([^/]+):(generateContent|embedContent|batchEmbedContents))$/;

const PASSED_HEADERS = ["content-type", "anthropic-version", "anthropic-beta"];

/** The key may go only where the server itself would send it, and only with a call whose cost can be read. */
function readCall({ baseUrl }: Endpoint, { url: given, body: text }: z.output<typeof proxiedCall>) {
  const [url, base] = [new URL(given), new URL(baseUrl.replace(MODEL_CALL, ""))];
  const [, call, modelInPath] = MODEL_CALL.exec(url.pathname) ?? [];
  const root = base.pathname.replace(/\/$/, "");
  const between = call && url.pathname.startsWith(root) ? url.pathname.slice(root.length, -call.length) : "";
  const isKnown =
    /^(\/openai)?(\/v1(beta)?)?\/$/.test(between) && /^(\?api-version=[\w-]+)?$/.test(url.search);
  if (url.origin !== base.origin || url.username || url.password || !isKnown)
    throw invalid("This is not a model call of that connection.", "url");

  const body = tryParseJson(text);
  const model = isJsonObject(body) && !body.stream && (modelInPath ?? body.model);
  if (typeof model !== "string" || !line("a model").safeParse(model).success)
    throw invalid("Give a JSON body with a model, and no stream.", "body");
  return { url: url.href, model, isEmbedding: /embed/i.test(call?.split(":").at(-1) ?? "") };
}

/** What the command line needs to make a request as the server would. */
export const describeProxied = useCase({
  permission: "model.proxy",
  input: z.strictObject({ connection: connectionRef }),
  async run({ connection }, { db, teamId }) {
    const endpoint = await endpointFinder(db, teamId)(connection);
    providerOf(endpoint); // It refuses an app.
    const { name, kind, baseUrl, timeoutSeconds, models } = endpoint;
    return { name, kind, baseUrl, timeoutSeconds, models };
  },
});

/** Sends one model call with the connection's key, within its limits and the team's caps, and records what it cost. */
export const proxyCall = useCase({
  permission: "model.proxy",
  input: proxiedCall,
  async run(given, { db, teamId }): Promise<{ reply: HttpReply } | { problem: Problem }> {
    const { purpose, body } = given;
    const endpoint = await endpointFinder(db, teamId)(given.connection);
    const provider = providerOf(endpoint);
    const { url, model, isEmbedding } = readCall(endpoint, given);
    await checkPriced(db, teamId, purpose, endpoint, model);

    const headers = Object.fromEntries(
      Object.entries(given.headers).filter(([name]) => PASSED_HEADERS.includes(name)),
    );
    if (endpoint.apiKey) Object.assign(headers, provider.keyHeader(endpoint.apiKey));
    const record = (usage?: Usage) =>
      recordPaidCall(db, { teamId, purpose, ...chargeFor(endpoint, model, usage) });

    const release = await endpoint.limiter?.acquire({ stop: AbortSignal.timeout(PROXY_WAIT_SECONDS * 1000) });
    if (release === null)
      return {
        problem: {
          kind: "rate_limit",
          message: `${endpoint.name} is at its limit on the server.`,
          retryAfterMs: 1000,
        },
      };
    try {
      await checkCaps(db, teamId, purpose);
      const reply = await exchange(endpoint, { method: "POST", url, headers, body });
      const { status, text } = reply;
      if (status < 300) {
        const usage = usageOf(provider.usage, valueAtPath(tryParseJson(text) ?? null, provider.usage.at));
        await record(isEmbedding ? { ...usage, outputTokens: 0 } : usage);
      }
      // No secret leaves the server, and with one hidden the answer could not be graded as it was given.
      if (hideSecrets(text, endpoint, true) !== text) {
        const message = `The reply quotes a secret of ${endpoint.name}, which the proxy never passes on.`;
        return { problem: { kind: "failure", code: "unreadable_reply", mayBeCharged: true, message } };
      }
      const passed = Object.entries(reply.headers).filter(([name]) => name.startsWith("retry-after"));
      return { reply: { status, text, headers: Object.fromEntries(passed) } };
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      if (error.problem.kind === "failure" && error.problem.mayBeCharged) await record();
      return { problem: error.problem };
    } finally {
      release?.();
    }
  },
});
