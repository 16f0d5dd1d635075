import { connectionKind } from "@/lib/core/connection/schema";
import { signerOf } from "../credentials/signers";
import type { Endpoint } from "./endpoint";

export const HIDDEN = "[key]";

export interface Secret {
  value: string;
  /** The secret's name in a trace, such as "the key of OpenAI". */
  name: string;
  /** A credential, which is sent to no host but its own. Any other secret is only hidden from view. */
  isKey: boolean;
  /** The secret could be an ordinary word, so in an answer it is hidden only where it appears as a bearer token. */
  isWord?: boolean;
}

/** A shorter secret may be a placeholder such as "anything". */
const SHORTEST_SECRET = { app: 8, provider: 12 };

/** A shorter header value, such as a version of 2, would be found in every message. */
const SHORTEST_HEADER = 4;

const CREDENTIAL = /auth|key|token|secret|pass|pwd|cookie|credential|sig|session|jwt|access|private/i;

/** Header values that look like settings: a few words, such as `production` and `eu-west-1`, a version or a date. */
const SETTING =
  /^(?=.{0,24}$)([A-Za-z][a-z]{0,13}([ ._-][A-Za-z][a-z]{0,13})*([ ._-]?\d{1,2})?|v?\d{1,4}([.-]\d{1,2})+)$/;

export const headerSecretName = (header: string, connection: string) =>
  `the header ${header.toLowerCase()} of ${connection}`;

export function secretsOf(endpoint: Endpoint): Secret[] {
  const { name, kind, apiKey, headers = {}, urlSecrets = [] } = endpoint;
  const keys = [...(signerOf(endpoint)?.secrets() ?? [apiKey]), ...urlSecrets]
    .filter(Boolean)
    .map((value) => ({ value, name: `the key of ${name}`, isKey: true }));
  const ofHeaders = Object.entries(headers)
    .map(([header, given]) => {
      const value = given.replace(/^(Bearer|Basic|Token) +/i, "");
      const isKey = value !== given || CREDENTIAL.test(`${header} ${value}`) || !SETTING.test(value);
      return { value, name: headerSecretName(header, name), isKey };
    })
    .filter(({ value }) => value.length >= SHORTEST_HEADER);

  const shortest = SHORTEST_SECRET[connectionKind(kind).servesModels ? "provider" : "app"];
  return [...keys, ...ofHeaders].map((secret) => {
    const { value, isKey } = secret;
    const isCode = isKey && value.length >= 6 && /\d/.test(value) && /[a-z]/i.test(value);
    return { ...secret, isWord: value.length < shortest && !isCode };
  });
}

/** Matches a character as it is, as a URL writes it, and as JSON does, nested in up to three strings. */
function spellingsOf(character: string): string {
  if (/[a-z\d]/i.test(character)) return character;
  const hex = character.charCodeAt(0).toString(16).padStart(4, "0");
  const anyCase = hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const percent = anyCase.replace(/^00/, "");
  return `(?:\\\\{0,7}\\u${hex}|\\\\{1,4}u${anyCase}|%${percent}${character === "\n" ? "|\\\\{1,4}n" : ""})`;
}

type Replacer = (text: string, replace: (found: string, secret: Secret | undefined) => string) => string;

/** Letters and digits have only one spelling, so every spelling of a secret holds its longest run of them. */
const longestRunIn = ({ value }: Secret) =>
  value.split(/[^a-z\d]/i).reduce((longest, run) => (run.length > longest.length ? run : longest));

/** Finds each secret in a text. It also matches an existing `[key]`, for which it gives no `secret`. */
export function secretFinder(given: Secret[]): Replacer {
  // Match the longest first, or a secret that is a prefix of another would leave the other's end showing.
  const secrets = given.toSorted((a, b) => b.value.length - a.value.length);
  const groupOf = ({ value, isWord }: Secret) =>
    `${isWord ? "(?<=Bearer )" : ""}(${value.split("").map(spellingsOf).join("")})`;
  // Nearly every text has none of these, and looking for them is many times faster than the pattern.
  const signs = [...secrets.map(longestRunIn), HIDDEN];
  let pattern: RegExp | undefined;

  return (text, replace) => {
    if (!signs.some((sign) => text.includes(sign))) return text;
    pattern ??= new RegExp([...secrets.map(groupOf), "\\[key\\]"].join("|"), "g");
    return text.replace(pattern, (found, ...captures: unknown[]) =>
      replace(found, secrets[captures.findIndex((capture) => capture !== undefined)]),
    );
  };
}

/** What an escape may have of itself at the end of a text. */
const HALF_ESCAPE = "(?:\\\\{1,7}u?|%)[\\da-fA-F]{0,3}$";

/** Gives a function that says how much of a text is left without an end that may turn out to be a secret. */
function safeLengthFinder(secrets: Secret[]): (text: string) => number {
  const starts = secrets.map(({ value, isWord }) => {
    const characters = value.split("").map((character) => {
      const spellings = spellingsOf(character);
      return `(?:${spellings}|${spellings === character ? "" : `${HALF_ESCAPE}|`}$)`;
    });
    return `${isWord ? "(?<=Bearer )" : ""}${characters.join("")}$`;
  });
  const unfinished = new RegExp([...starts, "$"].join("|"));

  return (text) => {
    let safe = text;
    // A cut may fall inside a whole secret, whose start is then the new end.
    for (let at = safe.search(unfinished); at < safe.length; at = safe.search(unfinished))
      safe = safe.slice(0, at);
    return safe.length;
  };
}

/** For a text that is still arriving: hides its secrets, and holds back an end that may turn out to be one. */
export function withoutSecretsSoFar(text: string, secrets: Secret[]): string {
  return secretFinder(secrets)(text.slice(0, safeLengthFinder(secrets)(text)), () => HIDDEN);
}

/** Passes a stream on without its secrets, a piece at a time. */
export function secretFilter(secrets: Secret[], emit: (text: string) => void) {
  const find = secretFinder(secrets);
  const safeLength = safeLengthFinder(secrets);
  let held = "";
  function pass(length: number) {
    if (length > 0) emit(find(held.slice(0, length), () => HIDDEN));
    held = held.slice(length);
  }
  return {
    add(piece: string) {
      held += piece;
      pass(safeLength(held));
    },
    end: () => pass(held.length),
  };
}

/** A shorter prefix of a secret gives nothing away, and would be found by chance. */
const SHORTEST_START = 4;

/** Removes secrets irreversibly, including the start of one at which a long text was clipped. */
export function withoutSecrets(text: string, secrets: Secret[], find = secretFinder(secrets)): string {
  const pieces = find(text, () => HIDDEN).split("…");
  return pieces
    .map((piece, index) => (index === pieces.length - 1 ? piece : withoutStartOfKey(piece, secrets)))
    .join("…");
}

function withoutStartOfKey(text: string, secrets: Secret[]): string {
  for (const { value } of secrets.filter(({ isKey, isWord }) => isKey && !isWord)) {
    for (let length = Math.min(value.length, text.length); length >= SHORTEST_START; length--)
      if (text.endsWith(value.slice(0, length))) return text.slice(0, -length) + HIDDEN;
  }
  return text;
}

/** Removes credentials from one host's reply before it is sent to another host. */
export function withoutKeys(text: string, secrets: Secret[]): string {
  return secretFinder(secrets.filter(({ isKey }) => isKey))(text, () => HIDDEN);
}

/** Takes the secrets out of what a server sent back. In an answer, a short one counts only as a bearer token. */
export function hideSecrets(text: string, endpoint: Endpoint, isAnswer = false): string {
  const secrets = secretsOf(endpoint).map((secret) => (isAnswer ? secret : { ...secret, isWord: false }));
  return secretFinder(secrets)(text, () => HIDDEN);
}
