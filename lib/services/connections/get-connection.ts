import { z } from "zod";
import { id } from "@/lib/core/schemas/common";
import { useCase } from "../use-case";
import { describeConnection, findConnection } from "./endpoints";

export const getConnection = useCase({
  permission: "connection.manage",
  input: z.strictObject({ connectionId: id }),
  run: async ({ connectionId }, { db, teamId }) =>
    describeConnection(await findConnection(db, teamId, connectionId)),
});
