import { z } from "zod";
import { calling, archiving, listing, route } from "@/app/_api/operation";
import { byAge, newestFirst } from "@/app/_api/paging";
import { agentConfig, agentInput } from "@/lib/core/agent/schema";
import { anyJson } from "@/lib/core/case/schema";
import { caseId } from "@/lib/core/dataset/schema";
import { stringifyJson, type Json } from "@/lib/core/values/json";
import { id, name } from "@/lib/core/values/schemas";
import { count, created, time } from "@/lib/core/web/api";
import { getAgent } from "@/lib/services/agents/get-agent";
import { listAgents } from "@/lib/services/agents/list-agents";
import { saveAgent } from "@/lib/services/agents/save-agent";
import { uploadOutputs } from "@/lib/services/agents/upload-outputs";
import { archiveAgent } from "@/lib/services/archive/archive";

const agentRecord = z.object({
  id,
  name: z.string(),
  snapshotId: id.describe("The latest."),
  deploymentId: id.nullable().describe("The live one."),
});

const snapshotRecord = z.object({ id, number: count, contentHash: z.string() });

export const agentRoutes = [
  listing({
    at: "GET /agents",
    summary: "List agents",
    input: byAge,
    row: agentRecord,
    ...newestFirst(listAgents),
  }),
  route({
    at: "POST /agents",
    summary: "Add an agent with its first snapshot",
    input: agentInput.omit({ agentId: true }),
    status: 201,
    data: created.extend({ snapshotId: id, contentHash: z.string() }),
    ...calling(saveAgent),
  }),
  route({
    at: "GET /agents/{id}",
    summary: "Read an agent and its snapshots, the latest first",
    uses: [getAgent],
    input: z.strictObject({ id }),
    data: agentRecord.extend({
      archived: z.boolean(),
      snapshots: z.array(snapshotRecord.extend({ createdAt: time, config: anyJson })),
    }),
    async run({ id: agentId }, caller) {
      const { live, snapshots, ...agent } = await getAgent(caller, { agentId });
      return {
        ...agent,
        snapshotId: snapshots[0]?.id ?? "",
        deploymentId: live?.id ?? null,
        snapshots: snapshots.map((snapshot) => ({ ...snapshot, config: snapshot.config as Json })),
      };
    },
  }),
  archiving("an agent", "/agents", archiveAgent),
  route({
    at: "POST /agents/{agentId}/snapshots",
    summary: "Take a snapshot. The same configuration again gives the latest one",
    uses: [saveAgent],
    input: z.strictObject({
      agentId: id,
      config: agentConfig,
      reuse: z
        .boolean()
        .optional()
        .describe("Gives an earlier snapshot of this configuration, if there is one."),
    }),
    status: 201,
    data: snapshotRecord,
    async run(input, caller) {
      const { snapshotId, snapshotNumber, contentHash } = await saveAgent(caller, input);
      return { id: snapshotId, number: snapshotNumber, contentHash };
    },
  }),
  route({
    at: "POST /uploads",
    summary: "Store outputs for a recorded agent to name as its file",
    uses: [uploadOutputs],
    input: z.strictObject({
      name,
      rows: z
        .array(z.looseObject({ id: caseId, output: anyJson }))
        .min(1)
        .describe("As in a file of outputs."),
    }),
    status: 201,
    data: created.extend({ rowCount: count, repetitions: count }),
    run: ({ name, rows }, caller) =>
      uploadOutputs(caller, { file: { name: `${name}.json`, bytes: Buffer.from(stringifyJson(rows)) } }),
  }),
];
