import sql from "sql-template-tag";
import { z } from "zod";
import { AppError, conflict, invalid } from "@/lib/core/errors";
import type { Permission } from "@/lib/core/people/permissions";
import { CHUNK_BYTES, CHUNKS_AT_ONCE, chunkInput, sessionInput } from "@/lib/core/suite/bundle";
import { id } from "@/lib/core/values/schemas";
import { formatCount } from "@/lib/core/values/text";
import { DAY_MS } from "@/lib/core/values/time";
import { hashOf } from "@/lib/files/content-hash";
import type { BundleSession, Db } from "@/lib/platform/database/client";
import { lockRow } from "../lock-row";
import { queryWithBytes } from "../query";
import { useCase, type Context } from "../use-case";
import { discardStagedDataset } from "./case-kinds";

export const BUNDLE_PERMISSIONS: [Permission, Permission] = ["evaluation.read", "evaluation.manage"];

const MOST_OPEN = 20;

/** Only the member who opened a session can find it. */
async function findSession({ db, memberId }: Context, id: string): Promise<BundleSession> {
  const session = await db.bundleSession.findFirst({
    where: { id, membershipId: memberId, expiresAt: { gt: new Date() } },
  });
  if (!session) throw new AppError("not_found", "You have no such bundle. One expires after 24 hours.");
  return session;
}

async function describeSession(db: Db, { id, sha256, size, expiresAt }: BundleSession) {
  const chunks = await db.bundleChunk.findMany({ where: { sessionId: id }, select: { index: true } });
  const received = new Set(chunks.map(({ index }) => index));
  const indexes = Array.from({ length: Math.ceil(size / CHUNK_BYTES) }, (_, index) => index);
  return {
    id,
    sha256,
    size,
    expiresAt,
    chunkBytes: CHUNK_BYTES,
    chunksAtOnce: CHUNKS_AT_ONCE,
    missingChunks: indexes.filter((index) => !received.has(index)),
  };
}

/** The same key returns the same session until that expires. */
export const openBundle = useCase({
  permission: BUNDLE_PERMISSIONS,
  input: sessionInput,
  async run({ requestKey, sha256, size }, { db, teamId, memberId: membershipId }) {
    await db.bundleSession.deleteMany({ where: { expiresAt: { lte: new Date() } } });
    for (const staged of await db.stagedDataset.findMany({
      where: { createdAt: { lt: new Date(Date.now() - DAY_MS) } },
    }))
      await discardStagedDataset(db, staged.id);

    const session = await db.$transaction(async (tx) => {
      await lockRow(tx, "Team", teamId);
      const earlier = await tx.bundleSession.findUnique({
        where: { membershipId_requestKey: { membershipId, requestKey } },
      });
      if (earlier) return earlier;
      const isFull = async () => (await tx.bundleSession.count({ where: { membershipId } })) >= MOST_OPEN;
      if (await isFull()) await tx.bundleSession.deleteMany({ where: { membershipId, isCommitted: true } });
      if (await isFull())
        throw new AppError(
          "rate_limited",
          `You have ${MOST_OPEN} bundles open. Commit or abort one, or wait for it to expire.`,
        );
      return tx.bundleSession.create({
        data: { teamId, membershipId, requestKey, sha256, size, expiresAt: new Date(Date.now() + DAY_MS) },
      });
    });
    if (session.sha256 !== sha256 || session.size !== size)
      throw new AppError("request_key_conflict", undefined, "requestKey");
    return describeSession(db, session);
  },
});

export const getBundle = useCase({
  permission: BUNDLE_PERMISSIONS,
  input: z.strictObject({ bundleId: id }),
  run: async ({ bundleId }, context) => describeSession(context.db, await findSession(context, bundleId)),
});

/** Safe to repeat with the same bytes. */
export const putBundleChunk = useCase({
  permission: BUNDLE_PERMISSIONS,
  input: chunkInput,
  async run({ bundleId, index, data }, context) {
    const { teamId } = context;
    const { id: sessionId, size } = await findSession(context, bundleId);
    const bytes = Buffer.from(data, "base64");
    const left = size - index * CHUNK_BYTES;
    const count = Math.min(CHUNKS_AT_ONCE, Math.ceil(bytes.length / CHUNK_BYTES) || 1);
    const wanted = Math.min(count * CHUNK_BYTES, left);
    if (wanted <= 0) throw invalid("The file ends before this chunk.", "index");
    if (bytes.toString("base64") !== data)
      throw invalid("This is not canonical base64: padded, and with no line break.", "data");
    if (bytes.length !== wanted)
      throw invalid(
        `${count === 1 ? "This chunk" : `These ${count} chunks`} must have ${formatCount(wanted)} bytes.`,
        "data",
      );

    // A chunk that is there already is written over with itself, and so counted, only if it is the same.
    const stored = await queryWithBytes(sql`
      INSERT INTO "BundleChunk" AS chunk ("teamId", "sessionId", index, bytes)
      SELECT ${teamId}::uuid, ${sessionId}::uuid, ${index}::int + n,
        substring(${bytes}::bytea FROM n * ${CHUNK_BYTES}::int + 1 FOR ${CHUNK_BYTES}::int)
      FROM generate_series(0, ${count - 1}::int) n
      ON CONFLICT ("sessionId", index) DO UPDATE SET index = chunk.index WHERE chunk.bytes = excluded.bytes
      RETURNING index`);
    if (stored.length < count)
      throw conflict(
        "This chunk was sent before with other bytes. Abort the bundle and start again.",
        "data",
      );
    return { index };
  },
});

export const abortBundle = useCase({
  permission: BUNDLE_PERMISSIONS,
  input: z.strictObject({ bundleId: id }),
  async run({ bundleId }, context) {
    await context.db.bundleSession.deleteMany({ where: { id: (await findSession(context, bundleId)).id } });
  },
});

export async function stagedFile(context: Context, bundleId: string) {
  const session = await findSession(context, bundleId);
  const [missing] = (await describeSession(context.db, session)).missingChunks;
  if (missing !== undefined) throw invalid(`Chunk ${missing} has not been sent.`);

  const chunks = await queryWithBytes<{ bytes: Buffer }>(
    sql`SELECT bytes FROM "BundleChunk" WHERE "sessionId" = ${bundleId}::uuid ORDER BY index`,
  );
  const bytes = Buffer.concat(chunks.map((chunk) => chunk.bytes));
  if (hashOf(bytes) !== session.sha256)
    throw invalid("The chunks do not add up to the file's SHA-256. Abort the bundle and start again.");
  return { bytes, sha256: session.sha256 };
}
