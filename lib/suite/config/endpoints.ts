import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { AgentConfig } from "@/lib/core/agent/schema";
import { connectionAddress, connectionsOf, mapConnections } from "@/lib/core/connection/config-connections";
import { fromSuitePrices } from "@/lib/core/connection/prices";
import { connectionKind, connectionSettings } from "@/lib/core/connection/schema";
import { forField, invalid, parseInput } from "@/lib/core/errors";
import type { EvaluatorConfig } from "@/lib/core/evaluator/schema";
import type { SuiteConnection } from "@/lib/core/suite/schema";
import { own } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import {
  FAST_PACE,
  headersByName,
  type Endpoint,
  type FindEndpoint,
  type Limiter,
} from "@/lib/engine/calls/endpoint";
import { headerSecretName, HIDDEN } from "@/lib/engine/calls/hide-secrets";
import { readAttachment } from "../attachments";
import { fromEnvironment, secretsIn } from "../environment";
import { suggest } from "./explain";
import { keyIn, usualBaseUrl } from "./host-variables";
import { at, type Suite } from "./read-suite";

/** The connections that every suite has. */
const BUILT_IN = connectionSettings.shape.kind.options.filter((kind) => connectionKind(kind).keyVariables);

function connectionOf(suite: Suite, name: string): SuiteConnection {
  const declared = own(suite.connections, name);
  if (declared) return declared;

  const kind = BUILT_IN.find((other) => other === name);
  const known = [...Object.keys(suite.connections), ...BUILT_IN];
  if (!kind) throw invalid(`No connection is called ${quote(name)}. ${suggest(name, known)}`);
  const keys = connectionKind(kind).keyVariables ?? [];
  return { kind, apiKeyEnv: keys.find((key) => process.env[key]) ?? keys[0], timeoutSeconds: 120 };
}

/** The variable that holds a connection's key, if it takes one. */
export function keyVariableOf(suite: Suite, name: string): string | undefined {
  return connectionOf(suite, name).apiKeyEnv;
}

/** A connection's kind and address, without reading its key. Undefined if its region is not set. */
export function hostOf(suite: Suite, name: string): Pick<Endpoint, "kind" | "baseUrl"> | undefined {
  const { kind, baseUrl } = connectionOf(suite, name);
  try {
    return { kind, baseUrl: baseUrl ?? usualBaseUrl(connectionKind(kind)) };
  } catch {
    return undefined;
  }
}

/** The value of a secret header, by the name that a trace gives it. */
export function secretHeaderOf({ connections }: Suite, name: string): string | undefined {
  for (const [connection, { headers = {} }] of Object.entries(connections)) {
    for (const [header, value] of Object.entries(headers))
      if (headerSecretName(header, connection) === name) return fromEnvironment(value).trim();
  }
  return undefined;
}

/** A limiter for this process alone. */
function localLimiter(maxConcurrency: number | null, requestsPerMinute: number | null): Limiter {
  let active = 0;
  let nextAt = 0;
  const gapMs = 60_000 / (requestsPerMinute ?? Infinity);
  const slackMs = (requestsPerMinute ?? Infinity) >= FAST_PACE.perMinute ? FAST_PACE.slackMs : gapMs;
  return {
    maxConcurrency,
    requestsPerMinute,
    async acquire({ stop }) {
      const wait = (ms: number) => sleep(ms, null, { signal: stop }).catch(() => {});
      while (active >= (maxConcurrency ?? Infinity) && !stop.aborted) await wait(5);
      active++;

      // Calls that wake late, as after a long step of the suite's own code, must not all go together.
      for (let lateMs = Infinity; lateMs > slackMs && !stop.aborted;) {
        const at = Math.max(nextAt, performance.now());
        nextAt = at + gapMs;
        // A timer takes at least a millisecond.
        if (at - performance.now() >= 1) await wait(Math.ceil(at - performance.now()));
        lateMs = performance.now() - at;
      }
      if (stop.aborted) return (active--, null);
      return () => void active--;
    },
  };
}

const listed = (headers: object) => Object.entries(headers).map(([name, value]) => ({ name, value }));

async function openEndpoint(suite: Suite, name: string): Promise<Endpoint> {
  const {
    kind,
    baseUrl: declaredUrl,
    apiKeyEnv,
    headers = {},
    plainHeaders = {},
    oauth,
    ...limits
  } = connectionOf(suite, name);
  const filled = (field: string, texts: Record<string, string | undefined>) =>
    forField(field, () =>
      Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, text && fromEnvironment(text)])),
    );
  if (apiKeyEnv && !process.env[apiKeyEnv] && !own(suite.connections, name)) {
    const others = connectionKind(kind).keyFormats ? connectionKind(kind).keyVariables : undefined;
    throw invalid(`Set ${others?.join(" or ") ?? apiKeyEnv} to the key for ${name}.`);
  }

  return at(suite, ["connections", name], () => {
    const baseUrl = declaredUrl ?? usualBaseUrl(connectionKind(kind));
    const settings = parseInput(connectionSettings, {
      name,
      kind,
      ...limits,
      ...filled("baseUrl", { baseUrl }),
      apiKey: apiKeyEnv && forField("apiKeyEnv", () => keyIn(apiKeyEnv, connectionKind(kind))),
      headers: listed(filled("headers", headers)),
      plainHeaders: listed(filled("plainHeaders", plainHeaders)),
      oauth: oauth && filled("oauth", oauth),
    });
    const { maxConcurrency = null, requestsPerMinute = null } = settings;

    return {
      id: name,
      name,
      kind,
      baseUrl: settings.baseUrl,
      timeoutSeconds: settings.timeoutSeconds,
      apiKey: settings.apiKey ?? "",
      urlSecrets: secretsIn(baseUrl),
      readAttachment,
      headers: headersByName(settings.headers),
      plainHeaders: headersByName(settings.plainHeaders),
      oauth: settings.oauth && { ...settings.oauth, clientSecret: settings.oauth.clientSecret ?? "" },
      limiter:
        maxConcurrency || requestsPerMinute ? localLimiter(maxConcurrency, requestsPerMinute) : undefined,
      models: Object.values(suite.models).flatMap(({ connection, model, price }) =>
        connection === name && price ? { name: model, ...fromSuitePrices(price) } : [],
      ),
    };
  });
}

/** Only a connection that is used needs its variables. */
export function suiteEndpoints(suite: Suite): FindEndpoint {
  const opened = new Map<string, Endpoint>();
  return async (name) => {
    const endpoint = opened.get(name) ?? (await openEndpoint(suite, name));
    opened.set(name, endpoint);
    return endpoint;
  };
}

/** The configuration with each connection given by its address, as a hash takes it. */
export async function byAddress<Config extends AgentConfig | EvaluatorConfig>(
  config: Config,
  findEndpoint: FindEndpoint,
): Promise<Config> {
  const addresses = new Map<string, string>();
  for (const name of connectionsOf(config)) {
    const endpoint = await findEndpoint(name);
    // Only a secret's exact text is replaced, since stored hashes were made so.
    const address = (endpoint.urlSecrets ?? []).reduce(
      (rest, secret) => rest.replaceAll(secret, HIDDEN),
      connectionAddress(endpoint),
    );
    addresses.set(name, address);
  }
  return mapConnections(config, (name) => addresses.get(name) ?? name);
}

/** Refuses an unknown connection name anywhere in the suite, even where this run would not use it. */
export async function checkConnectionNames(suite: Suite): Promise<void> {
  const aliases = Object.entries(suite.models);
  for (const [alias, { connection, model, price }] of aliases) {
    await at(suite, ["models", alias, "connection"], () => connectionOf(suite, connection));
    const [first, same] =
      aliases.find(([, other]) => other.connection === connection && other.model === model && other.price) ??
      [];
    if (price && !isDeepStrictEqual(price, same?.price))
      throw suite.fault(["models", alias, "price"], `${first} is the same model, and has another price.`);
  }
}
