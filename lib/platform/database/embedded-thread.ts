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

/** The exit code with which PGlite leaves PostgreSQL's main loop after an ordinary SQL error. */
const AFTER_SQL_ERROR = 100;

const { folder, syncs } = workerData as ThreadData;

const settings = [
  "fsync=on",
  "wal_sync_method=fsync",
  // A restart after a crash replays at most this much of the log.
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

// After a panic, such as at a full disk, PGlite would go on with PostgreSQL's locks held and its state unknown.
const engine = db.Module as unknown as { _PostgresMainLoopOnce(): void };
const serveOnce = engine._PostgresMainLoopOnce;
engine._PostgresMainLoopOnce = () => {
  try {
    serveOnce();
  } catch (error) {
    if ((error as { status?: number }).status !== AFTER_SQL_ERROR) process.exit(1);
    throw error;
  }
};

let current: MessagePort | undefined;

async function serve(port: MessagePort): Promise<void> {
  // There is one session, so each new connection clears what the last one left.
  current?.close();
  current = port;
  await db.exec("ROLLBACK");
  await db.exec("DISCARD ALL");

  port.on("message", async (bytes: Uint8Array) => {
    // PGlite keeps every result in memory unless it is read through the streaming call.
    const parts: Uint8Array[] = [];
    await db.execProtocolRawStream(bytes, { syncToFs: false, onRawData: (part) => parts.push(part.slice()) });
    const reply = new Uint8Array(Buffer.concat(parts));
    if (reply.length > 0) port.postMessage(reply, [reply.buffer]);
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
