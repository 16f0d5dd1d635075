import { listQuery } from "@/lib/core/values/schemas";
import { describeConnection } from "../endpoints/endpoints";
import { newestPage, listFilter } from "../lists";
import { useCase } from "../use-case";

export const listConnections = useCase({
  permission: "connection.manage",
  input: listQuery,
  async run(query, { db, teamId }) {
    const where = listFilter(teamId, query);
    const connections = await db.connection.findMany({ where, ...newestPage(query) });
    return { rows: connections.map(describeConnection), total: await db.connection.count({ where }) };
  },
});
