import { z } from "zod";
import { basedOn, id, name } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import { audit } from "../audit/audit";
import { refuseIfChanged } from "../edit-version";
import { lockRow } from "../lock-row";
import { withUniqueName } from "../unique-name";
import { useCase } from "../use-case";
import { findDataset } from "./find-dataset";

/** `basedOn` is the name that the user saw. */
export const renameDataset = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({ datasetId: id, name, basedOn }),
  run: ({ datasetId, name, basedOn }, context) =>
    context.db.$transaction(async (tx) => {
      await lockRow(tx, "Dataset", datasetId);
      const { name: before } = await findDataset(tx, context.teamId, datasetId);
      if (before === name) return;
      refuseIfChanged(basedOn, before, `Someone renamed this dataset to ${quote(before)} meanwhile.`);

      await withUniqueName("dataset", name, tx.dataset.update({ where: { id: datasetId }, data: { name } }));
      await audit(tx, context, "work", `Renamed the dataset ${quote(before)} to ${quote(name)}`);
    }),
});
