// An agent for each provider with each prompt.
import { isFileMention } from "@/lib/core/case/attachment";
import type { Json, JsonObject } from "@/lib/core/values/json";
import { valueAtPath } from "@/lib/core/values/json-path";
import { chatIn, type Prompt } from "./prompts";
import type { Provider, Templates } from "./providers";
import { UnsupportedError, type Findings } from "./setting";
import { fillIn, toLiquid } from "./templates";
import type { Test } from "./tests";

const LONGEST_NAME = 35;

const AROUND = { prefix: "promptPrefix", suffix: "promptSuffix" };

/** A prompt that is only a variable's JSON, which then holds the messages. */
const DUMPED = /^\s*\{\{[^{}]+\|\s*dump\s*\}\}\s*$/;

/** A chat with earlier answers in it becomes each case's own turns. */
function moveIntoCases(prompt: Prompt, tests: Test[]): void {
  const chat = chatIn(prompt.text);
  for (const test of tests) {
    const messages = chat?.map((message) => ({
      ...message,
      content: fillIn(message.content, test.variables),
    }));
    const turns = messages ?? chatIn(fillIn(prompt.text, test.variables));
    if (!turns) throw new UnsupportedError("It is not a list of messages once it is filled in.");
    test.variables = { ...test.variables, turns };
  }
}

/** It may add fields to the tests' variables. */
function templatesOf(prompt: Prompt, tests: Test[], isOnlyPrompt: boolean): Templates {
  const translate = (text: string) => {
    const locals = [...text.matchAll(/\{%-?\s*(?:for|set)\s+(\w+)/g)].map(([, name]) => name);
    const inSomeTest = (holds: (value: Json | undefined) => boolean) => (variable: string) =>
      !/^["'\d-]|\.size$|^(?:true|false)$/.test(variable) &&
      ![...locals, "forloop"].includes(/^\w*/.exec(variable)?.[0]) &&
      tests.some(({ variables }) => holds(valueAtPath(variables, variable)));
    return toLiquid(text, {
      mayBeMissing: inSomeTest((value) => value === undefined),
      mayBeList: inSomeTest(Array.isArray),
    });
  };

  const [before = "", after = ""] = Object.entries(AROUND).map(([option, field]) => {
    if (!tests.some((test) => test.option(option).isGiven)) return "";
    for (const test of tests) test.variables = { ...test.variables, [field]: test.option(option).text ?? "" };
    return `{{${field}}}`;
  });
  const chat = chatIn(prompt.text);
  const isMadeChat = !chat && (DUMPED.test(prompt.text) || /^\s*\[[^]*"role"/.test(prompt.text));
  if (!chat && !isMadeChat) {
    const text = before + translate(prompt.text) + after;
    return { prompt: text, whole: () => text, translate };
  }

  if (before || after) throw new UnsupportedError("A prefix or a suffix cannot go around a chat.");
  const whole = () => {
    throw new UnsupportedError("Only a model can be sent a chat. Write the messages in the app's body.");
  };
  const first = chat?.[0];
  const last = chat?.at(-1);
  const system = chat?.length === 2 && first?.role === "system" ? first.content : undefined;
  if (last?.role === "user" && (chat?.length === 1 || system !== undefined))
    return { system: system && translate(system), prompt: translate(last.content), whole, translate };

  if (!isOnlyPrompt)
    throw new UnsupportedError(
      "A chat with earlier answers becomes the cases' turns, so it must be the only prompt.",
    );
  if (tests.some(({ variables }) => Object.values(variables).some(isFileMention)))
    throw new UnsupportedError(
      "A chat with earlier answers cannot take a file. Put the file in the agent's prompt.",
    );
  moveIntoCases(prompt, tests);
  return { prompt: "{{turn}}", whole, translate };
}

const isFor = ({ prompts }: Provider, { label }: Prompt) =>
  prompts?.some(
    (wanted) =>
      label === wanted ||
      label.startsWith(`${wanted}:`) ||
      (wanted.endsWith("*") && label.startsWith(wanted.slice(0, -1))),
  ) ?? true;

export function agentsOf(
  providers: Provider[],
  prompts: Prompt[],
  tests: Test[],
  findings: Findings,
): Map<string, JsonObject> {
  const templates = prompts.map((prompt) =>
    findings.attempt(prompt.source, () => templatesOf(prompt, tests, prompts.length === 1)),
  );
  const agents = new Map<string, JsonObject>();
  for (const provider of providers) {
    for (const [index, prompt] of prompts.entries()) {
      const own = isFor(provider, prompt) && templates[index];
      const agent = own && findings.attempt(prompt.source, () => provider.agentFor(own));
      if (!agent) continue;

      const parts = [
        (providers.length > 1 || prompts.length === 1) && provider.label,
        prompts.length > 1 && prompt.label,
      ];
      const stem = parts
        .filter(Boolean)
        .join(" ")
        .replace(/\s+/g, " ")
        .slice(0, LONGEST_NAME - 3)
        .toWellFormed()
        .trim();
      let name = stem;
      for (let count = 2; agents.has(name); count++) name = `${stem} ${count}`;
      agents.set(name, agent);
    }
  }
  return agents;
}
