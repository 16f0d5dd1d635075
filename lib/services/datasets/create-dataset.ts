import { z } from "zod";
import { name } from "@/lib/core/values/schemas";
import { withUniqueName } from "../unique-name";
import { useCase } from "../use-case";

/** Creates an empty dataset, to be typed or pasted into. */
export const createDataset = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({ name }),
  async run({ name }, { db, teamId }) {
    const { id } = await withUniqueName("dataset", name, db.dataset.create({ data: { teamId, name } }));
    return { id };
  },
});
