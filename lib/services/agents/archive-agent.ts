import { archiver } from "../archive/archiver";

export const archiveAgent = archiver("agent", "agent.manage", (db, change) =>
  db.agent.updateManyAndReturn(change),
);
