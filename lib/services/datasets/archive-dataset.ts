import { archiver } from "../archive/archiver";

export const archiveDataset = archiver("dataset", "evaluation.manage", (db, change) =>
  db.dataset.updateManyAndReturn(change),
);
