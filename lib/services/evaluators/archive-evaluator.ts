import { archiver } from "../archive/archiver";

export const archiveEvaluator = archiver("evaluator", "evaluation.manage", (db, change) =>
  db.evaluator.updateManyAndReturn(change),
);
