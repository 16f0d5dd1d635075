import { z } from "zod";
import { id } from "@/lib/core/schemas/common";
import { found, useCase } from "../use-case";
import { caseOf, showCase } from "./revisions";

export const getCase = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ revisionId: id }),
  async run({ revisionId }, { db, teamId }) {
    return showCase(
      caseOf(found(await db.caseRevision.findFirst({ where: { id: revisionId, teamId } }), "case")),
    );
  },
});
