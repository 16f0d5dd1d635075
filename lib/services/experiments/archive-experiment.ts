import { archiver } from "../archive/archiver";

export const archiveExperiment = archiver("experiment", "evaluation.manage", (db, change) =>
  db.experiment.updateManyAndReturn(change),
);
