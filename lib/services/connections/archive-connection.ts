import { archiver } from "../archive/archiver";

export const archiveConnection = archiver("connection", "connection.manage", (db, change) =>
  db.connection.updateManyAndReturn(change),
);
