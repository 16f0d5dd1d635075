import { z } from "zod";
import { calling, command, listing, route } from "@/app/_api/operation";
import { byAge, newestFirst } from "@/app/_api/paging";
import {
  deploymentRecord,
  gateInput,
  gateRecord,
  publishInput,
  releaseRecord,
} from "@/lib/core/gate/release-api";
import { id } from "@/lib/core/values/schemas";
import { created } from "@/lib/core/web/api";
import { listDeployments, publishSnapshot } from "@/lib/services/releases/deployments";
import { getGate, removeGate, setGate } from "@/lib/services/releases/gates";
import { reviewRelease } from "@/lib/services/releases/review-release";

const ofAgent = z.strictObject({ agentId: id });

export const releaseRoutes = [
  route({
    at: "GET /agents/{agentId}/gate",
    summary: "Read an agent's publish gate",
    input: ofAgent,
    data: gateRecord.nullable(),
    ...calling(getGate),
  }),
  route({
    at: "PUT /agents/{agentId}/gate",
    summary: "Set what a release of an agent needs",
    input: gateInput,
    data: gateRecord,
    ...calling(setGate),
  }),
  command({
    at: "DELETE /agents/{agentId}/gate",
    summary: "Remove an agent's publish gate",
    input: ofAgent,
    ...calling(removeGate),
  }),
  route({
    at: "GET /agents/{agentId}/snapshots/{snapshotId}/release",
    summary: "Review a release: the gate's checks, and the evidence",
    input: ofAgent.extend({ snapshotId: id }),
    data: releaseRecord,
    ...calling(reviewRelease),
  }),
  route({
    at: "POST /agents/{agentId}/deployments",
    summary: "Publish a snapshot. It is refused with gate_refused unless the gate holds",
    input: publishInput,
    status: 201,
    data: created,
    ...calling(publishSnapshot),
  }),
  listing({
    at: "GET /agents/{agentId}/deployments",
    summary: "List an agent's deployments, the live one first",
    input: byAge.omit({ search: true, archived: true }).extend({ agentId: id }),
    row: deploymentRecord,
    ...newestFirst(listDeployments),
  }),
];
