import { unescape } from "node:querystring";
import { forField, invalid } from "@/lib/core/errors";
import type { Secret } from "@/lib/engine/calls/hide-secrets";

const VARIABLE = /\$\{(\w+)\}/g;

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/i;

const MAY_HOLD_SECRET = new RegExp(`${SECRET_NAME.source}|_proxy$`, "i");

/** A shorter value may well be found in an answer by chance. */
const SHORTEST_SECRET = 8;

/** Fills each `${NAME}` from the environment. One that is not set is refused, never left empty. */
export function fromEnvironment(text: string): string {
  return text.replace(VARIABLE, (_, name: string) => {
    const value = process.env[name];
    if (!value) throw invalid(`The environment variable ${name} is not set.`);
    return value;
  });
}

/** An agent's declared version may name variables, such as a build's commit. */
export function withVersionFilled<Config extends { kind: string; version?: string }>(config: Config): Config {
  const { version } = config;
  return version ? { ...config, version: forField("version", () => fromEnvironment(version)) } : config;
}

function secretsOfVariable(name: string): string[] {
  const value = process.env[name] ?? "";
  const password = /_proxy$/i.test(name) && /^(?:\w+:\/\/)?[^:]*:(?!\/\/)(.+)@/.exec(value)?.[1];
  if (password) return [...new Set([value, password, unescape(password)])];
  return SECRET_NAME.test(name) ? [value] : [];
}

/** The values of those variables whose names say that they are secret, and proxies' passwords, the longest first. */
export function secretsAmong(names: string[]): string[] {
  return names
    .flatMap(secretsOfVariable)
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
}

/** `secretsAmong` as `Secret` objects, for an attempt that may quote them. */
export function keysAmong(names: string[]): Secret[] {
  // Reading a variable is slow, and this runs for every attempt of a module.
  return names
    .filter((name) => MAY_HOLD_SECRET.test(name))
    .flatMap((name) => secretsAmong([name]).map((value) => ({ value, name: `\${${name}}`, isKey: true })));
}

export const secretsIn = (text: string) =>
  secretsAmong(Array.from(text.matchAll(VARIABLE), ([, name = ""]) => name));
