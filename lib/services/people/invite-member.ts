import { z } from "zod";
import { roleName } from "@/lib/core/people/schema";
import { DAY_MS } from "@/lib/core/values/time";
import { audit } from "../audit/audit";
import { useCase } from "../use-case";
import { newLink } from "./links";

export const inviteMember = useCase({
  permission: "team.manage",
  input: z.strictObject({ role: roleName }),
  run: ({ role }, context) =>
    context.db.$transaction(async (tx) => {
      const { teamId, memberId: authorId } = context;
      const { link, columns } = newLink("invite", 7 * DAY_MS);
      const { id } = await tx.invitation.create({ data: { teamId, authorId, role, ...columns } });
      await audit(tx, context, "people", `Made an invitation link for the role of ${role}`);
      return { id, link };
    }),
});
