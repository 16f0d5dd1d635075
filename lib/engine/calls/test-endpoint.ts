import { formatDuration } from "@/lib/core/format";
import { appHeaders } from "./app-call";
import { tryOnce } from "./call";
import { chargeFor, type Charge } from "./charge";
import { createEmbedder } from "./embedding-call";
import type { Endpoint } from "./endpoint";
import { secretsOf, withoutSecrets } from "./hide-secrets";
import { createModel } from "./model-call";
import { CallError, problemOfReply } from "./problem";
import { exchange } from "./transport";

export interface TestResult {
  works: boolean;
  message: string;
  charge?: Charge;
}

/** A real call, since many providers list their models to anyone, whatever the key. */
export async function testProvider(endpoint: Endpoint, model: string): Promise<TestResult> {
  const prompt = "Reply with the word OK.";
  const embeds = /embed/i.test(model);
  const outcome = await tryOnce(
    embeds ? createEmbedder(model, endpoint)([prompt]) : createModel({}, model, endpoint)({ prompt }),
  );
  if ("problem" in outcome) return { works: false, message: outcome.problem.message };

  const { answer, usage } = outcome.reply;
  const charge = chargeFor(endpoint, model, usage);
  if ("failure" in answer)
    return { works: false, message: withoutSecrets(answer.failure.message, secretsOf(endpoint)), charge };
  return { works: true, message: `${model} answered in ${formatDuration(outcome.latencyMs)}.`, charge };
}

/** A GET of the base URL, which runs no agent. Any answer but a refusal shows that the app is there. */
export async function testApp(endpoint: Endpoint): Promise<TestResult> {
  try {
    const reply = await exchange(endpoint, {
      method: "GET",
      url: endpoint.baseUrl,
      headers: appHeaders(endpoint),
    });
    if ([401, 403].includes(reply.status) || reply.status > 501) {
      return { works: false, message: problemOfReply(endpoint, reply).message };
    }
    return { works: true, message: `The app is reachable: it answered a GET with HTTP ${reply.status}.` };
  } catch (error) {
    if (error instanceof CallError) return { works: false, message: error.message };
    throw error;
  }
}
