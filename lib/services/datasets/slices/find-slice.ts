import type { Db } from "@/lib/platform/database/client";
import { found } from "../../use-case";

/** Defaults to the latest version. The caller has checked that the dataset is their team's. */
export async function findSliceVersion(db: Db, datasetId: string, sliceId: string, version?: number) {
  return found(
    await db.sliceVersion.findFirst({
      where: { sliceId, version, slice: { datasetId } },
      include: { slice: { select: { name: true } } },
      orderBy: { version: "desc" },
    }),
    "slice",
  );
}
