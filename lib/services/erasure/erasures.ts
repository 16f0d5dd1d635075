import { z } from "zod";
import {
  erasureInput,
  NO_COUNTS,
  SUBJECT_KEYS,
  type Counts,
  type ErasureSubject,
  type SubjectKind,
} from "@/lib/core/erasure/schema";
import { invalid } from "@/lib/core/errors";
import { id } from "@/lib/core/values/schemas";
import type { Erasure } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { randomToken } from "@/lib/platform/secrets";
import { findDataset } from "../datasets/find-dataset";
import { NEWEST_FIRST } from "../lists";
import { found, useCase, type Context } from "../use-case";
import { countOccurrences } from "./count-occurrences";
import { createEraser } from "./eraser";
import { findRecords } from "./find-records";

/** Refuses all but one way of naming a person, and says which that is. */
export async function checkSubject({ db, teamId }: Context, subject: ErasureSubject): Promise<SubjectKind> {
  const [kind, ...others] = SUBJECT_KEYS.filter((key) => subject[key] !== undefined);
  if (!kind || others.length > 0 || (kind === "caseIds") !== (subject.datasetId !== undefined))
    throw invalid("Give one of text, userId, sessionId, traceIds, or datasetId with caseIds.");
  if (subject.datasetId) await findDataset(db, teamId, subject.datasetId);
  return kind;
}

export function countsOf({ counts }: Pick<Erasure, "counts">): Counts {
  return { ...NO_COUNTS, ...(JSON.parse(counts ?? "{}") as Partial<Counts>) };
}

function recordOf(erasure: Omit<Erasure, "found">) {
  const { id, isDryRun, isFailed, createdAt, finishedAt } = erasure;
  const status: "running" | "done" | "failed" = finishedAt ? (isFailed ? "failed" : "done") : "running";
  const counts = countsOf(erasure);
  return { id, status, dryRun: isDryRun, by: erasure.by as SubjectKind, counts, createdAt, finishedAt };
}

/** It takes no request key, since a receipt would keep a hash of the request. Erasing twice does no harm. */
export const startErasure = useCase({
  permission: "team.manage",
  input: erasureInput,
  async run({ dryRun, ...subject }, context) {
    const { db, teamId, userId: authorId } = context;
    const { queue, secrets } = runtime();
    const data = { teamId, authorId, by: await checkSubject(context, subject) };

    if (dryRun) {
      const eraser = await createEraser(db, teamId, subject);
      const { counts } = await countOccurrences(db, eraser, await findRecords(db, eraser));
      const ending = { isDryRun: true, counts: JSON.stringify(counts), finishedAt: new Date() };
      return recordOf(await db.erasure.create({ data: { ...data, ...ending } }));
    }

    const erasure = await db.$transaction(async (tx) => {
      const sealed = secrets.encrypt(JSON.stringify({ subject, salt: randomToken() }));
      const made = await tx.erasure.create({ data: { ...data, sealed } });
      await queue.send("erasure", made.id, tx);
      return made;
    });
    queue.wake("erasure");
    return recordOf(erasure);
  },
});

export const getErasure = useCase({
  permission: "team.manage",
  input: z.strictObject({ id }),
  run: async ({ id }, { db, teamId }) =>
    recordOf(found(await db.erasure.findFirst({ where: { id, teamId }, omit: { found: true } }), "erasure")),
});

const MOST_LISTED = 10;

/** The latest erasures. The audit log has them all. */
export const listErasures = useCase({
  permission: "team.manage",
  input: z.strictObject({}),
  async run(_, { db, teamId }) {
    const erasures = await db.erasure.findMany({
      where: { teamId, isDryRun: false },
      omit: { found: true },
      orderBy: NEWEST_FIRST,
      take: MOST_LISTED,
    });
    const authors = await db.user.findMany({
      where: { id: { in: erasures.map(({ authorId }) => authorId) } },
      select: { id: true, name: true },
    });
    return erasures.map((erasure) => ({
      ...recordOf(erasure),
      author: authors.find(({ id }) => id === erasure.authorId)?.name ?? "",
    }));
  },
});
