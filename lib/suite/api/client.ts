import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import { AppError, invalid, unavailable, type ErrorBody } from "@/lib/core/errors";
import { nearExpiry } from "@/lib/core/people/token";
import { stringifyJson, tryParseJson } from "@/lib/core/values/json";
import { id } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import { API_ROOT, tokenRecord } from "@/lib/core/web/api";
import { MAX_PAGE_SIZE } from "@/lib/core/web/paging";
import type { HttpRequest } from "@/lib/engine/calls/endpoint";
import { CallError } from "@/lib/engine/calls/problem";
import { sendRequest } from "@/lib/engine/calls/wire";
import { note } from "@/lib/platform/terminal";

/** The waits between tries, in seconds. Together they outlast a restart of the server. */
const WAITS = [0.5, 1, 2, 4, 8, 15];

/** A page of large cases may be far larger than any model's reply. */
const LIMITS = { timeoutSeconds: 120, maxReplyMib: 500 };

type Method = HttpRequest["method"];

type Query = Record<string, string | number | boolean | null | undefined>;

function queryString(query: Query): string {
  const entries = Object.entries(query).flatMap(([key, value]) =>
    value === undefined || value === null ? [] : [[key, String(value)]],
  );
  return entries.length === 0 ? "" : `?${new URLSearchParams(entries)}`;
}

export function serverOrigin(given: string | undefined): string {
  const address = given || process.env.MC_CONTROL_URL;
  if (address && /^https?:\/\//.test(address) && URL.canParse(address)) return new URL(address).origin;
  throw invalid("Set ASSAY_URL to the server's address, such as http://127.0.0.1:3000.");
}

function readSettings(given: string | undefined) {
  const { ASSAY_TOKEN, MC_MANAGEMENT_TOKEN, MC_CONSOLE_URL } = process.env;
  const origin = serverOrigin(given);
  const token = (ASSAY_TOKEN || MC_MANAGEMENT_TOKEN)?.trim();
  if (!token || !/^[\x21-\x7e]+$/.test(token))
    throw invalid("Set ASSAY_TOKEN to a token. Make one in the console, under Account, Access.");

  return { origin, token, consoleOrigin: MC_CONSOLE_URL?.replace(/\/+$/, "") || origin };
}

/** A client of the management API. All its requests are safe to repeat, so it retries when a reply is lost. */
export async function connect(url: string | undefined) {
  const { origin, token, consoleOrigin } = readSettings(url);

  async function sendOnce(method: Method, path: string, body?: object) {
    const headers = {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      "accept-encoding": "gzip",
      "user-agent": "assay",
    };
    const { status, text, forwardedBy } = await sendRequest(
      { name: origin, ...LIMITS },
      { method, url: origin + API_ROOT + path, headers, body: body && stringifyJson(body) },
    );
    const route = forwardedBy ? ` through the proxy ${forwardedBy}` : "";
    if (status >= 500)
      throw new CallError({
        kind: "server_error",
        message: `${origin} cannot be reached${route} (status ${status}).`,
      });

    const reply = tryParseJson(text) as
      { data?: unknown; nextCursor?: string | null; error?: ErrorBody } | undefined;
    if (reply?.error?.code === "authentication_failed")
      throw new AppError(reply.error.code, `The server refused ASSAY_TOKEN. ${reply.error.message}`);
    if (reply?.error?.code) throw new AppError(reply.error.code, reply.error.message, reply.error.field);
    if (reply?.data === undefined)
      throw invalid(
        `${origin} answered${route} with status ${status}, and not as Assay does. Check ASSAY_URL${forwardedBy ? " and NO_PROXY" : ""}.`,
      );
    return reply;
  }

  async function send(method: Method, path: string, body?: object, waits = WAITS) {
    try {
      return await sendOnce(method, path, body);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      const [wait, ...rest] = waits;
      if (wait === undefined || error.problem.kind === "fatal") throw unavailable(error.message);
      await sleep(wait * 1000);
      return send(method, path, body, rest);
    }
  }

  // A wrong address is refused quickly. Only a server that has answered is waited for at length.
  const me = (await send("GET", "/token", undefined, WAITS.slice(0, 2))).data as z.output<typeof tokenRecord>;
  if (process.env.MC_TEAM_ID && process.env.MC_TEAM_ID !== me.teamId)
    throw invalid("The token is for another team than MC_TEAM_ID.");
  const ending = nearExpiry(new Date(me.expiresAt), Date.now());
  if (ending) note(`Warning: the token ${quote(me.name)} expires ${ending}.`);

  return {
    get: async <Data>(path: string, query: Query = {}) =>
      (await send("GET", path + queryString(query))).data as Data,
    post: async <Data>(path: string, body: object = {}) => (await send("POST", path, body)).data as Data,
    put: (path: string, body: object) => send("PUT", path, body),
    delete: (path: string) => send("DELETE", path),

    /** The row of a list that has this id or exactly this name. */
    async find<Row extends { id: string; name: string }>(
      path: string,
      wanted: string,
    ): Promise<Row | undefined> {
      const search = id.safeParse(wanted).success ? undefined : wanted;
      let cursor: string | null | undefined;
      do {
        const page = await send("GET", path + queryString({ search, cursor, limit: MAX_PAGE_SIZE }));
        const row = (page.data as Row[]).find((item) => item.id === wanted || item.name === wanted);
        if (row) return row;
        cursor = page.nextCursor;
      } while (cursor);
      return undefined;
    },

    /** The console's address of a page, by default an experiment's. */
    link: (path: string, query: Query = {}, section = "experiments") =>
      `${consoleOrigin}/${me.orgSlug}/evaluate/${section}/${path}${queryString({ teamId: me.teamId, ...query })}`,
  };
}

export type Api = Awaited<ReturnType<typeof connect>>;
