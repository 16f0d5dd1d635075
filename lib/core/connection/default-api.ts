// The chat API is the default wherever it serves, so that a configuration which has run on it never moves to another.
import type { ModelApiName, ModelSettings } from "./model";
import { connectionKind } from "./schema";

/** As much of a connection as a default depends on. */
export interface Address {
  kind: string;
  baseUrl: string;
}

const RESPONSES_ONLY = /^(gpt-[5-9]|o\d)\S*-(pro|codex|deep-research)(-|$)|^(codex-mini|computer-use)/i;

/** Versions of GPT, as 100 × major + minor. */
const FIRST_WITHOUT_CHAT_TOOLS = 504;
const FIRST_REASONING_UNASKED = 505;
const LAST_KNOWN_ON_CHAT = 602;

function needsResponses({ model: { model }, reasoningEffort }: ModelSettings, hasTools: boolean): boolean {
  if (RESPONSES_ONLY.test(model)) return true;
  // Azure has names such as gpt-35-turbo, so the major version is one digit.
  const [, major, minor = 0] = /^(?:ft:)?gpt-(\d)(?:\.(\d+))?(?!\d)/i.exec(model) ?? [];
  const version = 100 * Number(major) + Number(minor);
  const reasons = reasoningEffort ? reasoningEffort !== "none" : version >= FIRST_REASONING_UNASKED;
  return (
    version > LAST_KNOWN_ON_CHAT ||
    (version >= FIRST_WITHOUT_CHAT_TOOLS && ((hasTools && reasons) || reasoningEffort === "max"))
  );
}

/** The settings as they are stored: with `api`, unless it is chat and would be by default. */
export function withApi<Settings extends ModelSettings>(
  settings: Settings,
  { kind, baseUrl }: Address,
  hasTools = false,
): Settings {
  const isOpenAi = connectionKind(kind).isOpenAiAt?.(baseUrl);
  const usual: ModelApiName = isOpenAi && needsResponses(settings, hasTools) ? "responses" : "chat";
  const { api = usual, ...others } = settings;
  return (api === "chat" && usual === "chat" ? others : { ...others, api }) as Settings;
}
