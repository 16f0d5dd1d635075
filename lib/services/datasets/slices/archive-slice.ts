import { archiver } from "../../archive/archiver";

export const archiveSlice = archiver("slice", "evaluation.manage", (db, change) =>
  db.slice.updateManyAndReturn(change),
);
