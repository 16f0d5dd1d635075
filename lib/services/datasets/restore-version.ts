import { z } from "zod";
import type { Renames } from "@/lib/core/dataset/columns";
import { changedColumns } from "@/lib/core/dataset/merge-edit";
import { version } from "@/lib/core/dataset/schema";
import { basedOn, id } from "@/lib/core/values/schemas";
import { refuseIfChanged } from "../edit-version";
import { useCase } from "../use-case";
import { currentName, renamesSince } from "./column-renames";
import { revisionChanges } from "./diff-versions";
import { findVersion } from "./find-dataset";
import { caseOf } from "./revisions";
import { writeVersion } from "./write-version";

/** Makes a new version with an old one's cases. The versions in between stay. `basedOn` is the latest that was seen. */
export const restoreVersion = useCase({
  permission: "evaluation.manage",
  input: z.strictObject({ datasetId: id, version, basedOn }),
  async run({ datasetId, version, basedOn }, context) {
    const { dataset, caseCount, columns } = await findVersion(context.db, context.teamId, datasetId, version);

    const writes = (await revisionChanges(context.db, datasetId, dataset.version, version)).flatMap(
      ({ before, after }) => {
        const item = after && caseOf(after);
        const isSame =
          before?.position === after?.position && changedColumns(before && caseOf(before), item).length === 0;
        return isSame ? [] : [{ item, position: after?.position ?? 0, replaces: before?.id }];
      },
    );
    if (writes.length > 0)
      refuseIfChanged(
        basedOn,
        String(dataset.version),
        `Version ${dataset.version} was saved meanwhile, and restoring would undo it too. Look at it first.`,
      );

    const since = await renamesSince(context.db, datasetId, version, dataset.version);
    const renames = columns.flatMap((column): Renames => {
      const today = currentName(column, since);
      return today && today !== column ? [[today, column]] : [];
    });
    const next = { writes, caseCount, columns, renames, message: `Restored version ${version}` };
    const current = await writeVersion(context, dataset, next);
    return { version: current, isNew: writes.length > 0 };
  },
});
