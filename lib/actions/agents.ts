"use server";

import { archiveAgent } from "@/lib/services/agents/archive-agent";
import { saveAgent } from "@/lib/services/agents/save-agent";
import { action } from "./action";

export const archiveAgentAction = action(archiveAgent);
export const saveAgentAction = action(saveAgent);
