import type { Attachment } from "@/lib/core/case/attachment";
import type { ModelListing } from "@/lib/core/connection/prices";
import { connectionKind, type ConnectionKind, type OAuthSettings } from "@/lib/core/connection/schema";
import { invalid } from "@/lib/core/errors";
import type { Records } from "@/lib/core/production/received";
import type { Urgency } from "./throttle";

export interface HttpRequest {
  method: "GET" | "POST" | "PUT" | "DELETE";
  url: string;
  headers: Record<string, string>;
  body?: string;
  /** Breaks the request off, even while it is being answered. */
  signal?: AbortSignal;
  /** Gets an answer's bytes as they arrive. The whole reply follows as usual. */
  onData?(chunk: Buffer, headers: HttpReply["headers"]): void;
}

export interface HttpReply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  text: string;
  /** The host of the proxy that forwarded plain HTTP. An error may then be that proxy's own. */
  forwardedBy?: string;
  /** How long it waited to be read once it had come. */
  waitedMs?: number;
}

export type OAuthClient = OAuthSettings & { clientSecret: string };

/** From so many requests a minute, one may go so much later than its moment, and thus together with others. */
export const FAST_PACE = { perMinute: 6000, slackMs: 250 };

/** Keeps a connection within its limits, across every process that calls it. */
export interface Limiter {
  maxConcurrency: number | null;
  requestsPerMinute: number | null;
  /** Waits until a request may go, and returns a function that frees its slot. Null if stopped first. */
  acquire(urgency: Urgency): Promise<(() => void) | null>;
}

/** Keeps the spans that arrive with this trace id, until it is closed. */
export type SpanInbox = (traceId: string) => Promise<{ read(): Promise<Records>; close(): Promise<unknown> }>;

/** A connection, ready to be called. */
export interface Endpoint {
  id: string;
  name: string;
  kind: ConnectionKind;
  baseUrl: string;
  apiKey: string;
  /** The secret headers, by their names in lower case. */
  headers?: Record<string, string>;
  plainHeaders?: Record<string, string>;
  oauth?: OAuthClient;
  /** The secret parts of `baseUrl`. */
  urlSecrets?: string[];
  timeoutSeconds: number;
  models: ModelListing[];
  /** The connection's calls cost nothing, though it reports no usage. */
  isFree?: boolean;
  limiter?: Limiter;
  /** Gives the bytes of an attachment that a request to it holds. */
  readAttachment?(attachment: Attachment): Promise<Buffer>;
  spanInbox?: SpanInbox;
  /** Set if another process holds the secrets, and sends each request on this one's behalf. */
  through?(request: HttpRequest): Promise<HttpReply>;
}

export type FindEndpoint = (connection: string) => Promise<Endpoint>;

export function headersByName(list: { name: string; value?: string }[]): Record<string, string> {
  return Object.fromEntries(list.map(({ name, value = "" }) => [name.toLowerCase(), value]));
}

export function requireApp(endpoint: Endpoint): void {
  if (connectionKind(endpoint.kind).servesModels)
    throw invalid(`${endpoint.name} is a model provider, not an HTTP app.`, "connection");
}

/** The admin chose where the connection's key may go, so a path cannot climb out of its base URL. */
export function urlOf({ baseUrl }: Endpoint, path: string | undefined): string {
  if (path === undefined) return baseUrl;

  const base = new URL(`${baseUrl}/`).href;
  const url = new URL(base + path.replace(/^\/+/, "")).href;
  if (/^https?:/i.test(path) || !url.startsWith(base) || /\.\.(%2f|%5c)/i.test(url)) {
    throw invalid("Enter a path below the connection's base URL, such as /answer.", "path");
  }
  return url;
}
