import { z } from "zod";
import { archiving, listing, route } from "@/app/_api/operation";
import { byAge, newestFirst } from "@/app/_api/paging";
import { connectionSettings } from "@/lib/core/connection/schema";
import { id } from "@/lib/core/values/schemas";
import { count } from "@/lib/core/web/api";
import { archiveConnection } from "@/lib/services/archive/archive";
import { getConnection } from "@/lib/services/connections/get-connection";
import { listConnections } from "@/lib/services/connections/list-connections";
import { saveConnection } from "@/lib/services/connections/save-connection";

const connectionRecord = z
  .object({
    id,
    name: z.string(),
    kind: connectionSettings.shape.kind.or(z.string().describe("One that a later release added.")),
    baseUrl: z.string(),
    hasKey: z.boolean(),
    headerNames: z.array(z.string()).describe("Of the secret headers."),
    plainHeaders: z.array(z.object({ name: z.string(), value: z.string() })),
    timeoutSeconds: count,
    maxConcurrency: count.nullable(),
    requestsPerMinute: count.nullable(),
    models: connectionSettings.shape.models,
    archived: z.boolean(),
  })
  .meta({ id: "Connection" });

export const connectionRoutes = [
  listing({
    at: "GET /connections",
    summary: "List connections. No secret is ever sent back",
    input: byAge,
    row: connectionRecord,
    ...newestFirst(listConnections),
  }),
  route({
    at: "POST /connections",
    summary: "Add a connection",
    uses: [saveConnection],
    input: connectionSettings,
    status: 201,
    data: connectionRecord,
    run: async (input, caller) =>
      getConnection(caller, { connectionId: (await saveConnection(caller, input)).id }),
  }),
  route({
    at: "GET /connections/{id}",
    summary: "Read a connection",
    uses: [getConnection],
    input: z.strictObject({ id }),
    data: connectionRecord,
    run: ({ id: connectionId }, caller) => getConnection(caller, { connectionId }),
  }),
  route({
    at: "PUT /connections/{id}",
    summary: "Replace a connection's settings. A secret that is left out stays, unless the address changes",
    uses: [saveConnection],
    input: connectionSettings.safeExtend({ id }),
    data: connectionRecord,
    async run({ id: connectionId, ...input }, caller) {
      await saveConnection(caller, { ...input, connectionId });
      return getConnection(caller, { connectionId });
    },
  }),
  archiving("a connection", "/connections", archiveConnection),
];
