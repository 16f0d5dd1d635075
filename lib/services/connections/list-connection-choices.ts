import { z } from "zod";
import { CONNECTION_KINDS } from "@/lib/core/connection/schema";
import { modelsOf } from "../endpoints/endpoints";
import { NEWEST_FIRST } from "../lists";
import { useCase } from "../use-case";

export const listConnectionChoices = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  async run(_, { db, teamId }) {
    const connections = await db.connection.findMany({
      where: { teamId, archivedAt: null, kind: { in: Object.keys(CONNECTION_KINDS) } },
      orderBy: NEWEST_FIRST,
    });
    return connections.map((connection) => ({
      id: connection.id,
      name: connection.name,
      kind: connection.kind,
      models: modelsOf(connection).map(({ name }) => name),
    }));
  },
});
