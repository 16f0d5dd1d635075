import { pairCases } from "@/lib/core/compare/pairing";
import { invalid } from "@/lib/core/errors";
import { ATTEMPT_FILTERS } from "@/lib/core/experiment/attempts";
import type { Sample } from "@/lib/core/review/schema";
import { quote } from "@/lib/core/values/text";
import { hashOf } from "@/lib/files/content-hash";
import type { Db } from "@/lib/platform/database/client";
import { attemptsMatching } from "../attempts/list-attempts";
import type { PlannedExperiment } from "../experiments/find-experiment";
import type { StoredArmCase } from "./arm-cases";
import { loadArm } from "./load-arm";

/** An attempt, or a pair of them, that a review covers. */
export interface Pick {
  caseId: string;
  attemptId: string;
  otherAttemptId: string | null;
  /** An attempt with no output does not become a scenario, but stays in the series as a gap. */
  hasOutput: boolean;
  isErased: boolean;
}

export function describeSample(sample: Sample): string | null {
  if (sample.by === "cases") return "chosen in a comparison";
  if (sample.by !== "filter") return null;
  return [
    sample.filter !== "all" && ATTEMPT_FILTERS[sample.filter],
    sample.search && `matching ${quote(sample.search)}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/**
 * Every repetition of the sampled cases or, with a second experiment, every one that both have. The attempts in
 * `except` are left out before the sample is drawn, as erased ones are unless they are asked for.
 */
export async function pickAttempts(
  db: Db,
  first: PlannedExperiment,
  second: PlannedExperiment | null,
  sample: Sample,
  except: ReadonlySet<string> = new Set(),
  { withErased = false } = {},
): Promise<Pick[]> {
  if (sample.by === "filter" && !describeSample(sample))
    throw invalid("Choose a filter, or enter words to look for.", "source.sample.search");

  const { cases } = await loadArm(db, first);
  const paired: [StoredArmCase, StoredArmCase | null][] = second
    ? pairCases(cases, (await loadArm(db, second)).cases).paired
    : cases.map((item) => [item, null]);
  const experiments = second ? [first, second] : [first];

  const erased = await db.attempt.findMany({
    where: { experimentId: { in: experiments.map(({ id }) => id) }, erasedAt: { not: null } },
    select: { id: true },
  });
  const erasedIds = new Set<string | null | undefined>(erased.map(({ id }) => id));
  const isWanted = (id: string, otherId: string | null | undefined) =>
    !except.has(id) && (withErased || !(erasedIds.has(id) || erasedIds.has(otherId)));

  let sampled = paired.filter(([one, other]) =>
    one.attemptIds
      .slice(0, other?.attemptIds.length)
      .some((id, index) => isWanted(id, other?.attemptIds[index])),
  );
  if (sample.by === "random") {
    // The draw depends only on the dataset, so samples of one size from two experiments are the same cases.
    const lots = sampled.map((sides) => ({ sides, lot: hashOf(`${first.datasetId} ${sides[0].caseId}`) }));
    sampled = lots
      .sort((a, b) => (a.lot < b.lot ? -1 : 1))
      .slice(0, sample.size)
      .map(({ sides }) => sides);
  }
  if (sample.by === "cases") {
    const wanted = new Set(sample.caseIds);
    sampled = sampled.filter(([{ caseId }]) => wanted.has(caseId));
  }
  if (sample.by === "filter") {
    const matching = new Set<string>();
    for (const experiment of experiments)
      for (const id of await attemptsMatching(db, experiment, sample)) matching.add(id);
    sampled = sampled.filter((sides) =>
      sides.some((side) => side?.attemptIds.some((id) => matching.has(id))),
    );
  }

  const failed = await db.attempt.findMany({
    where: {
      experimentId: { in: experiments.map(({ id }) => id) },
      status: { in: ["failed", "indeterminate"] },
    },
    select: { id: true },
  });
  const failedIds = new Set<string | null>(failed.map(({ id }) => id));

  return sampled
    .flatMap(([one, other]) =>
      one.attemptIds.slice(0, other?.attemptIds.length).map((attemptId, index) => {
        const otherAttemptId = other?.attemptIds[index] ?? null;
        return {
          caseId: one.caseId,
          attemptId,
          otherAttemptId,
          hasOutput: !failedIds.has(attemptId) && !failedIds.has(otherAttemptId),
          isErased: erasedIds.has(attemptId) || erasedIds.has(otherAttemptId),
        };
      }),
    )
    .filter(({ attemptId, otherAttemptId }) => isWanted(attemptId, otherAttemptId));
}
