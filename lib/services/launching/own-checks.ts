import { isDeepStrictEqual } from "node:util";
import { OWN_CHECKS } from "@/lib/core/case/spec";
import type { Database, Db } from "@/lib/platform/database/client";
import { inVersion } from "../datasets/revisions";
import { freeName } from "../evaluators/set-up-evaluator";
import { addEvaluatorVersion, evaluatorConfigOf } from "../evaluators/versions";
import { LATEST_VERSION } from "../lists";
import { lockRow } from "../lock-row";
import { planGrader, type NamedVersion } from "./plan-grader";
import type { Selection } from "./selection";

const { name: NAME, ...CONFIG } = OWN_CHECKS;

/** Finds the team's evaluator for cases' own checks. Every launch uses the same one, so that their scores compare. */
async function findVersion(db: Db, teamId: string): Promise<NamedVersion | undefined> {
  const evaluators = await db.evaluator.findMany({
    where: { teamId, versions: { some: { config: { contains: CONFIG.check } } } },
    include: LATEST_VERSION,
    orderBy: { id: "asc" },
  });
  return evaluators
    .flatMap((evaluator) => evaluator.versions.map((version) => ({ ...version, evaluator })))
    .find((version) => isDeepStrictEqual(evaluatorConfigOf(version), CONFIG));
}

async function ensureVersion(tx: Db, teamId: string): Promise<NamedVersion> {
  await lockRow(tx, "Team", teamId);
  const existing = await findVersion(tx, teamId);
  if (existing) return existing;

  const name = await freeName(tx, teamId, NAME);
  const evaluator = await tx.evaluator.create({ data: { teamId, name, question: NAME } });
  return { ...(await addEvaluatorVersion(tx, evaluator, CONFIG)), evaluator };
}

/** The grader for the cases' own checks, if they have any. It creates the team's evaluator for them on first use. */
export async function ownChecksGraders(db: Database, { dataset, version }: Selection) {
  const where = { ...inVersion(dataset.id, version), spec: { contains: '"checks"' } };
  if (!(await db.caseRevision.findFirst({ where, select: { id: true } }))) return [];

  const { teamId } = dataset;
  const found = (await findVersion(db, teamId)) ?? (await db.$transaction((tx) => ensureVersion(tx, teamId)));
  return [{ ...(await planGrader(db, found)), origin: "cases" as const }];
}
