import { invalid } from "@/lib/core/errors";
import { clip } from "@/lib/core/values/text";
import { isTemplate } from "../template";
import type { PreparedCall, Reply } from "./answer";
import { markedIn } from "./attachment-marks";
import { requireApp, urlOf, type Endpoint, type HttpReply } from "./endpoint";

export function appHeaders({ apiKey }: Endpoint): Record<string, string> {
  return { accept: "application/json, text/plain", ...(apiKey ? { authorization: `Bearer ${apiKey}` } : {}) };
}

/** `shown` stands in the trace in place of the reply's text. */
export type AppReading = Reply & { shown?: string };

/** As much of a raw reply as a trace keeps. */
export const responseOf = ({ status, text }: HttpReply, shown = text) => ({
  status,
  body: clip(shown, 20_000),
});

/** Makes POSTs of JSON to one path of an app. It refuses a connection or a path that could not be used. */
export function appCaller(endpoint: Endpoint, path: string | undefined, accept?: string) {
  requireApp(endpoint);
  if (isTemplate(path))
    throw invalid(
      "A path is the same for every case, and cannot be a template. Send the field in the body.",
      "path",
    );
  const url = urlOf(endpoint, path);
  const headers = { ...appHeaders(endpoint), "content-type": "application/json", ...(accept && { accept }) };

  return (
    body: string,
    read = (reply: HttpReply): AppReading => ({ answer: { output: reply.text } }),
  ): PreparedCall => ({
    endpoint,
    model: null,
    attachments: markedIn(body),
    async run(send) {
      const reply = await send({ method: "POST", url, headers, body });
      const { shown, span, ...reading } = read(reply);
      return { ...reading, span: { ...span, response: responseOf(reply, shown) } };
    },
  });
}
