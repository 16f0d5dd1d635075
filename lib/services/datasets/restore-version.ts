import { z } from "zod";
import { changedColumns } from "@/lib/core/dataset/merge-edit";
import { id } from "@/lib/core/schemas/common";
import { version } from "@/lib/core/schemas/dataset";
import { useCase } from "../use-case";
import { revisionChanges } from "./diff-versions";
import { findVersion } from "./find-dataset";
import { caseOf } from "./revisions";
import { writeVersion } from "./write-version";

/** Makes a new version with an old one's cases. The versions in between stay. */
export const restoreVersion = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({ datasetId: id, version }),
  async run({ datasetId, version }, context) {
    const { dataset, caseCount, columns } = await findVersion(context.db, context.teamId, datasetId, version);

    const writes = (await revisionChanges(context.db, datasetId, dataset.version, version)).flatMap(
      ({ before, after }) => {
        const item = after && caseOf(after);
        const isSame =
          before?.position === after?.position && changedColumns(before && caseOf(before), item).length === 0;
        return isSame ? [] : [{ item, position: after?.position ?? 0, replaces: before?.id }];
      },
    );
    const current = await writeVersion(context, dataset, {
      writes,
      caseCount,
      columns,
      message: `Restored version ${version}`,
    });
    return { version: current, isNew: writes.length > 0 };
  },
});
