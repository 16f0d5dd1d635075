import type { Case } from "@/lib/core/cases";
import { parseJson, type JsonObject } from "@/lib/core/json";
import { previewInput, previewValue, show, showFields } from "@/lib/core/shown";
import type { CaseRevision, Db, Prisma } from "@/lib/platform/database/client";
import { CHUNK } from "../insert-rows";
import { containing, containingInJson } from "../lists";

export type StoredCase = Pick<CaseRevision, "caseId" | "input" | "expected" | "metadata" | "spec">;

export function caseOf({ caseId, input, expected, metadata, spec }: StoredCase): Case {
  return {
    id: caseId,
    input: parseJson(input) as JsonObject,
    ...(expected === null ? {} : { expected: parseJson(expected) }),
    metadata: parseJson(metadata) as JsonObject,
    spec: parseJson(spec) as JsonObject,
  };
}

export function previewCase({ id, input, expected }: Case) {
  return {
    caseId: id,
    input: previewInput(input),
    expected: expected === undefined ? null : previewValue(expected),
  };
}

export function showCase({ id, input, expected, metadata, spec }: Case) {
  return {
    caseId: id,
    input: showFields(input),
    expected: expected === undefined ? null : show(expected),
    metadata: showFields({ ...metadata, ...spec }),
  };
}

export function inVersion(datasetId: string, version: number): Prisma.CaseRevisionWhereInput {
  return {
    datasetId,
    fromVersion: { lte: version },
    OR: [{ toVersion: null }, { toVersion: { gt: version } }],
  };
}

export function matchingCase(search: string): Prisma.CaseRevisionWhereInput {
  if (search.trim() === "") return {};
  return {
    OR: [
      { caseId: containing(search) },
      { input: containingInJson(search) },
      { expected: containingInJson(search) },
    ],
  };
}

/** A version's revisions in order, a chunk at a time. */
export async function* revisionsOf(
  db: Db,
  datasetId: string,
  version: number,
): AsyncGenerator<CaseRevision[]> {
  const { _max } = await db.caseRevision.aggregate({ where: { datasetId }, _max: { position: true } });

  // Ranges of positions cost the same whether or not the planner has statistics, which a LIMIT does not.
  for (let from = 0; from <= (_max.position ?? -1); from += CHUNK) {
    yield await db.caseRevision.findMany({
      where: { ...inVersion(datasetId, version), position: { gte: from, lt: from + CHUNK } },
      orderBy: { position: "asc" },
    });
  }
}
