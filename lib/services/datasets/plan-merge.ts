import type { Case } from "@/lib/core/cases";
import { canonicalJson, parseJson } from "@/lib/core/json";
import { caseHash } from "@/lib/files/content-hash";
import type { Db } from "@/lib/platform/database/client";
import { revisionsOf } from "./revisions";

export interface Merge {
  writes: { item: Case; contentHash: string; position: number; replaces?: string }[];
  counts: { added: number; changed: number; unchanged: number };
  caseCount: number;
  fields: string[];
}

/** Merges by case id. A case that the new ones leave out stays in the dataset. */
export async function planMerge(
  db: Db,
  dataset: { id: string; version: number } | null,
  cases: Case[],
): Promise<Merge> {
  const incoming = new Map(cases.map((item) => [item.id, item]));
  const writes: Merge["writes"] = [];
  const fields = new Set<string>();
  let [existing, nextPosition] = [0, 0];

  for await (const revisions of dataset ? revisionsOf(db, dataset.id, dataset.version) : []) {
    for (const { id, caseId, position, ...stored } of revisions) {
      const item = incoming.get(caseId);
      incoming.delete(caseId);
      existing++;
      nextPosition = position + 1;
      for (const field of Object.keys(item?.input ?? parseJson(stored.input) ?? {})) fields.add(field);
      if (!item) continue;

      const contentHash = caseHash(item);
      const sameMetadata = canonicalJson(item.metadata) === canonicalJson(parseJson(stored.metadata));
      if (contentHash !== stored.contentHash || !sameMetadata)
        writes.push({ item, contentHash, position, replaces: id });
    }
  }

  const counts = {
    added: incoming.size,
    changed: writes.length,
    unchanged: cases.length - incoming.size - writes.length,
  };
  for (const item of incoming.values()) {
    writes.push({ item, contentHash: caseHash(item), position: nextPosition++ });
    for (const field of Object.keys(item.input)) fields.add(field);
  }
  return { writes, counts, caseCount: existing + counts.added, fields: [...fields] };
}
