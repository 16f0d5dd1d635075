import type { AgentConfigOf } from "@/lib/core/agent/schema";
import { forField, invalid } from "@/lib/core/errors";
import type { JsonObject } from "@/lib/core/values/json";
import type { Endpoint } from "../calls/endpoint";
import { createModel } from "../calls/model-call";
import { compileTemplate } from "../template";
import type { CalledAgent, Turn } from "./agent";
import type { Toolbox } from "./tools";

export function modelAgent(
  config: AgentConfigOf<"model">,
  endpoint: Endpoint,
  toolbox?: Toolbox,
): CalledAgent {
  const model = createModel(config, config.model.model, endpoint, toolbox?.declarations);
  const system = forField("system", () => compileTemplate(config.system ?? ""));
  const prompt = forField("prompt", () => compileTemplate(config.prompt));

  function prepareTurn(input: JsonObject, { text, history, toolUse }: Turn) {
    const say = (turn: string) => prompt({ ...input, turn });
    if (say("a") === say("b")) throw invalid("It is a conversation, so the prompt must include {{turn}}.");

    const messages = history.map((message) =>
      message.role === "user" ? { ...message, content: say(message.content) } : message,
    );
    return model({ system: system({ ...input, turn: text }), history: messages, prompt: say(text), toolUse });
  }

  return {
    endpoint,
    toolbox,
    prepare: (input, turn) =>
      turn ? prepareTurn(input, turn) : model({ system: system(input), prompt: prompt(input) }),
  };
}
