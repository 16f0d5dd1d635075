import type { Case } from "@/lib/core/case/cases";
import { derivedId, isDerivedId } from "@/lib/files/content-hash";
import type { Dataset, Db } from "@/lib/platform/database/client";
import { caseOf, revisionsOf } from "./revisions";

/**
 * Gives cases whose ids were made from their inputs the id of a stored case that now has the same input. An edited
 * case keeps the id of its first input, so the ids alone would not match.
 */
export async function matchByInput(db: Db, dataset: Dataset, cases: Case[]): Promise<Case[]> {
  const storedIds = new Set<string>();
  const idsByInput = new Map<string, Set<string>>();
  for await (const revisions of revisionsOf(db, dataset.id, dataset.version)) {
    for (const revision of revisions.filter(({ caseId }) => isDerivedId(caseId))) {
      const key = derivedId(caseOf(revision).input);
      storedIds.add(revision.caseId);
      idsByInput.set(key, (idsByInput.get(key) ?? new Set()).add(revision.caseId));
    }
  }

  const candidates = cases.map(({ input }) => idsByInput.get(derivedId(input)));
  const matches = cases
    .map(({ id }, index) => (candidates[index]?.delete(id) ? id : undefined))
    .map((own, index) => {
      if (own !== undefined) return own;
      const [other] = candidates[index] ?? [];
      if (other !== undefined) candidates[index]?.delete(other);
      return other;
    });

  const matched = new Set(matches);
  const taken = new Set([...storedIds, ...cases.map(({ id }) => id)]);
  return cases.map((item, index) => {
    const match = matches[index];
    if (match !== undefined || !matched.has(item.id)) return { ...item, id: match ?? item.id };

    // The file has both a case's first input and its corrected one, so this row needs a new id.
    let copy = 2;
    while (taken.has(`${derivedId(item.input)}-${copy}`)) copy++;
    const id = `${derivedId(item.input)}-${copy}`;
    taken.add(id);
    return { ...item, id };
  });
}
