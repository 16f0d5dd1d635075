import type { AgentConfig, AgentConfigOf, AgentKind } from "@/lib/core/agent/schema";
import type { ToolPolicy } from "@/lib/core/agent/tool";
import { invalid } from "@/lib/core/errors";
import { quote } from "@/lib/core/values/text";
import type { FindEndpoint } from "../calls/endpoint";
import { createUser } from "../simulated-user";
import type { Agent } from "./agent";
import { httpAgent } from "./http";
import { modelAgent } from "./model";

type Create<Config> = (
  config: Config,
  findEndpoint: FindEndpoint,
  policy: ToolPolicy,
) => Agent | Promise<Agent>;

const AGENTS: { [Kind in AgentKind]: Create<AgentConfigOf<Kind>> } = {
  model: modelAgent,
  http: httpAgent,
  recorded: () => ({ endpoint: null }),
  local() {
    throw invalid("This agent runs on its author's machine. Run its suite there, and upload the results.");
  },
};

/** Refuses a configuration that could never run, naming the field at fault. */
export async function createAgent(
  config: AgentConfig,
  findEndpoint: FindEndpoint,
  policy: ToolPolicy = "read_only",
): Promise<Agent> {
  const create = AGENTS[config.kind] as Create<AgentConfig> | undefined;
  if (!create)
    throw invalid(`This release of Assay does not know the kind of agent ${quote(config.kind)}. Upgrade it.`);
  const agent = await create(config, findEndpoint, policy);
  return "user" in config && config.user
    ? { ...agent, user: await createUser(config.user, findEndpoint) }
    : agent;
}
