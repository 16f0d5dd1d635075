import type { Endpoint, HttpReply, HttpRequest } from "./endpoint";
import { hideSecrets } from "./hide-secrets";
import { accessToken } from "./oauth";
import { CallError, problemOfReply } from "./problem";
import { sendRequest } from "./wire";

/** Gives a successful reply, or throws a `CallError`. */
export type Send = (request: HttpRequest) => Promise<HttpReply>;

/**
 * Sends one request with the connection's secrets. They are removed from a refusal's text. An answer is returned as
 * it is, to be graded, so whoever stores or shows it must hide them.
 */
export async function exchange(endpoint: Endpoint, request: HttpRequest): Promise<HttpReply> {
  if (endpoint.through) return endpoint.through(request);
  const { oauth } = endpoint;
  const sendWith = (token?: string) =>
    sendRequest(endpoint, {
      ...request,
      headers: {
        ...(token ? withBearer(request.headers, token) : request.headers),
        ...endpoint.plainHeaders,
        ...endpoint.headers,
      },
    });

  const token = oauth && (await accessToken(endpoint, oauth));
  let reply = await sendWith(token);
  // A token can be revoked before its time. A request that was refused did nothing, so it is safe to send again.
  if (oauth && reply.status === 401) reply = await sendWith(await accessToken(endpoint, oauth, token));
  return reply.status < 300 ? reply : { ...reply, text: hideSecrets(reply.text, endpoint) };
}

function withBearer(headers: Record<string, string>, token: string): Record<string, string> {
  const others = Object.entries(headers).filter(([name]) => !name.endsWith("api-key"));
  return { ...Object.fromEntries(others), authorization: `Bearer ${token}` };
}

export function senderFor(endpoint: Endpoint): Send {
  return async (request) => {
    const reply = await exchange(endpoint, request);
    if (reply.status >= 300) throw new CallError(problemOfReply(endpoint, reply));
    return reply;
  };
}
