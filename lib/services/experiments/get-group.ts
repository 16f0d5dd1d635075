import { z } from "zod";
import { id } from "@/lib/core/values/schemas";
import { found, useCase } from "../use-case";

/** The experiments that were launched together, the baseline first. */
export const getGroup = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ groupId: id }),
  async run({ groupId }, { db, teamId }) {
    const include = { experiments: { select: { id: true }, orderBy: { groupPosition: "asc" } } } as const;
    const group = found(
      await db.experimentGroup.findFirst({ where: { id: groupId, teamId }, include }),
      "group",
    );
    return {
      id: group.id,
      createdAt: group.createdAt,
      experimentIds: group.experiments.map((item) => item.id),
    };
  },
});
