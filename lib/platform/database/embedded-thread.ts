// The worker thread that holds the embedded PostgreSQL. It speaks the wire protocol over message ports.
import { fsyncSync } from "node:fs";
import { parentPort, workerData, type MessagePort } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";

export interface ThreadData {
  folder: string;
  /** One counter, raised at each sync to disk. */
  syncs: Int32Array;
}

export type ThreadCommand = { type: "connect"; port: MessagePort } | { type: "close" };

interface NodeFileSystem {
  stream_ops: { fsync?(stream: { nfd?: number }): number };
}

const WASI_EIO = 29;

const { folder, syncs } = workerData as ThreadData;

const settings = [
  "fsync=on",
  "wal_sync_method=fsync",
  // A restart after a crash replays at most this much.
  "max_wal_size=128MB",
];

const db = await PGlite.create(folder, {
  startParams: [
    ...PGlite.defaultStartParams.filter((flag) => flag !== "-F"),
    ...settings.flatMap((s) => ["-c", s]),
  ],
});

// PGlite's file system has no fsync of its own, so without this a commit would reach only the page cache.
(db.Module as unknown as { NODEFS: NodeFileSystem }).NODEFS.stream_ops.fsync = ({ nfd }) => {
  try {
    if (nfd !== undefined) fsyncSync(nfd);
  } catch {
    return WASI_EIO;
  }
  Atomics.add(syncs, 0, 1);
  return 0;
};

let current: MessagePort | undefined;

async function serve(port: MessagePort): Promise<void> {
  // There is one session, so each new connection clears what the last one left.
  current?.close();
  current = port;
  await db.exec("ROLLBACK");
  await db.exec("DISCARD ALL");

  port.on("message", (bytes: Uint8Array) => {
    const reply = db.execProtocolRawSync(bytes);
    if (reply.length > 0) port.postMessage(reply, [reply.buffer as ArrayBuffer]);
  });
}

async function close(): Promise<void> {
  current?.close();
  await db.close();
  process.exit(0);
}

parentPort?.on(
  "message",
  (command: ThreadCommand) => void (command.type === "connect" ? serve(command.port) : close()),
);
parentPort?.postMessage("ready");
