"use server";

import { saveAgent } from "@/lib/services/agents/save-agent";
import { archiveAgent } from "@/lib/services/archive/archive";
import { publishSnapshot } from "@/lib/services/releases/deployments";
import { removeGate, setGate } from "@/lib/services/releases/gates";
import { action } from "./action";

export const archiveAgentAction = action(archiveAgent);
export const saveAgentAction = action(saveAgent);
export const setGateAction = action(setGate);
export const removeGateAction = action(removeGate);
export const publishSnapshotAction = action(publishSnapshot);
