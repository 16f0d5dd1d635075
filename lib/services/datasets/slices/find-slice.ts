import type { Db, SliceVersion } from "@/lib/platform/database/client";
import { found } from "../../use-case";

/** The caller has checked that the dataset is their team's. */
export async function latestSliceVersion(db: Db, datasetId: string, sliceId: string): Promise<SliceVersion> {
  return found(
    await db.sliceVersion.findFirst({
      where: { sliceId, slice: { datasetId } },
      orderBy: { version: "desc" },
    }),
    "slice",
  );
}
