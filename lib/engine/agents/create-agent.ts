import type { AgentConfig } from "@/lib/core/agent/schema";
import type { ToolPolicy } from "@/lib/core/agent/tool";
import { invalid } from "@/lib/core/errors";
import type { Endpoint } from "../calls/endpoint";
import type { Agent } from "./agent";
import { httpAgent } from "./http";
import { modelAgent } from "./model";
import { checkReplyPaths } from "./reply-paths";
import { createToolbox, type OwnTool } from "./tools";

export type FindEndpoint = (connection: string) => Promise<Endpoint>;

/** Refuses a configuration that could never run, naming the field at fault. */
export async function createAgent(
  config: AgentConfig,
  findEndpoint: FindEndpoint,
  policy: ToolPolicy = "read_only",
  ownTools?: OwnTool[],
): Promise<Agent> {
  switch (config.kind) {
    case "model":
      return modelAgent(
        config,
        await findEndpoint(config.model.connection),
        await createToolbox(config, findEndpoint, policy, ownTools),
      );
    case "http":
      checkReplyPaths(config);
      return httpAgent(config, await findEndpoint(config.connection));
    case "recorded":
      return { endpoint: null };
    case "local":
      throw invalid(
        "This agent runs on its author's machine. Run its suite there, and upload the results.",
        "kind",
      );
  }
}
