import { forField } from "@/lib/core/errors";
import type { AgentConfigOf } from "@/lib/core/schemas/agent";
import type { Endpoint } from "../calls/endpoint";
import { createModel } from "../calls/model-call";
import { compileTemplate } from "../template";
import type { CalledAgent } from "./agent";

export function modelAgent(config: AgentConfigOf<"model">, endpoint: Endpoint): CalledAgent {
  const model = createModel(config, config.model.model, endpoint);
  const system = forField("system", () => compileTemplate(config.system ?? ""));
  const prompt = forField("prompt", () => compileTemplate(config.prompt));

  return { endpoint, prepare: (input) => model({ system: system(input), prompt: prompt(input) }) };
}
