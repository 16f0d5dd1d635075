import { listQuery } from "@/lib/core/values/schemas";
import { describeConnection } from "../endpoints/endpoints";
import { listQueryArgs, NEWEST_FIRST, pageOf } from "../lists";
import { useCase } from "../use-case";

export const listConnections = useCase({
  permission: "connection.manage",
  input: listQuery,
  async run(query, { db, teamId }) {
    const where = listQueryArgs(teamId, query);
    const connections = await db.connection.findMany({
      where,
      orderBy: NEWEST_FIRST,
      ...pageOf(query.page, query.size),
    });
    return { rows: connections.map(describeConnection), total: await db.connection.count({ where }) };
  },
});
