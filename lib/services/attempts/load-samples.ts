import { parseTrace } from "@/lib/core/trace/released";
import { parseJson } from "@/lib/core/values/json";
import { outcomeOf, type Outcome, type Sample } from "@/lib/engine/evaluators/sample";
import type { Attempt, AttemptBody, Db } from "@/lib/platform/database/client";
import { caseOf, type StoredCase } from "../datasets/revisions";
import { found } from "../use-case";
import { hiddenIn } from "./sealed-secrets";

/** An attempt to grade and, for a pairwise judge, the baseline's attempt at the same case. */
export interface Subject {
  attemptId: string;
  otherAttemptId: string | null;
}

type Row = StoredCase &
  Attempt &
  Pick<AttemptBody, "context" | "trace" | "sealedSecrets"> & { output: string };

function storedOutcome({ output, context, trace, sealedSecrets, ...figures }: Row): Outcome {
  const answer = { output: parseJson(output), context: context === null ? undefined : parseJson(context) };
  return outcomeOf(answer, parseTrace(trace), figures, hiddenIn(sealedSecrets));
}

/** Many large bodies in one reply would not fit in memory, so those over this are read one at a time. */
const SMALL_BYTES = 2 ** 18;

async function readRows(db: Db, ids: string[]): Promise<Row[]> {
  const read = (some: string[], mostBytes: number) => db.$queryRaw<Row[]>`
    SELECT a.id, a."latencyMs", a."inputTokens", a."outputTokens", a."costUsd", b.output, b.context, b.trace,
           b."sealedSecrets", r."caseId", r.input, r.expected, r.metadata, r.spec
    FROM "Attempt" a JOIN "AttemptBody" b ON b."attemptId" = a.id JOIN "CaseRevision" r ON r.id = a."revisionId"
    WHERE a.id = ANY(${some}::uuid[])
      AND octet_length(b.trace) + coalesce(octet_length(b.output), 0) + coalesce(octet_length(b.context), 0) <= ${mostBytes}::bigint`;

  const rows = await read(ids, SMALL_BYTES);
  const small = new Set(rows.map(({ id }) => id));
  for (const id of new Set(ids))
    if (!small.has(id)) rows.push(...(await read([id], Number.MAX_SAFE_INTEGER)));
  return rows;
}

/** The attempts must have outputs. */
export async function withSamples<Given extends Subject>(
  db: Db,
  subjects: Given[],
): Promise<(Given & { sample: Sample })[]> {
  if (subjects.length === 0) return [];

  const ids = subjects.flatMap(({ attemptId, otherAttemptId }) => [attemptId, otherAttemptId ?? attemptId]);
  const byId = new Map((await readRows(db, ids)).map((row) => [row.id, row]));

  return subjects.map((subject) => {
    const row = found(byId.get(subject.attemptId), "attempt");
    const other = byId.get(subject.otherAttemptId ?? "");
    return {
      ...subject,
      sample: { case: caseOf(row), ...storedOutcome(row), baseline: other && storedOutcome(other) },
    };
  });
}
