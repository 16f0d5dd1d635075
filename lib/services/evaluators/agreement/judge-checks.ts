import { LRUCache } from "lru-cache";
import { calibrate, categoriesOf } from "@/lib/core/evaluator/calibration";
import { ENOUGH_LABELS, WEAK_KAPPA, type JudgeCheck } from "@/lib/core/evaluator/judge-check";
import { traitsOf } from "@/lib/core/evaluator/schema";
import { shared } from "@/lib/engine/shared";
import type { Db, EvaluatorVersion } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { plainDefinition } from "../definitions";
import { findEvaluatorVersion } from "../find-evaluator";
import { evaluatorConfigOf } from "../versions";
import { isUnseenBy, judgementsOf, trialsOf } from "./judgements";
import { sourcesForQuestion, labelSources } from "./label-sources";
import type { CheckedVersion } from "./labelled-outputs";

const known = shared("judge checks", () => new LRUCache<string, JudgeCheck>({ max: 1000, ttl: 60_000 }));

/** Requests that come together wait for one answer. */
const underWay = shared("judge checks under way", () => new Map<string, Promise<JudgeCheck>>());

const FEW_LABELS = 500;

async function checkOf(db: Db, version: CheckedVersion): Promise<JudgeCheck> {
  const { teamId, evaluator } = version;
  const definition = plainDefinition(version.definition);
  const sources = sourcesForQuestion(await labelSources(db, version.id, definition), evaluator.question);
  const trials = await db.sampleResult.count({ where: { test: trialsOf(version) } });
  const isOfPasses = trials === 0 && !evaluator.themeId;
  const hasGraded = isOfPasses
    ? sources.length > 0
    : trials > 0 || (await db.gradingPass.count({ where: { evaluatorVersionId: version.id } })) > 0;
  if (!hasGraded) return { labelled: 0, disagrees: false };

  // Nearly every page needs this. Labels are only ever added, so it is recomputed once there are 2% more.
  const labels = await db.label.count({
    where: isOfPasses ? { reviewId: { in: sources.map(({ review }) => review.id) } } : { teamId },
  });
  const key = `${version.id} ${trials} ${sources.map((source) => source.seriesId + source.humanSeriesId).join()} ${Math.floor(Math.log(labels) / Math.log(1.02))}`;
  const kept = known.get(key);
  if (kept) return kept;

  async function work(): Promise<JudgeCheck> {
    const judgements = (await judgementsOf(db, version, sources)).filter(isUnseenBy(version));
    const { total, kappa } = calibrate(judgements, categoriesOf(definition));
    const check = {
      labelled: Math.min(ENOUGH_LABELS, total),
      disagrees: total >= ENOUGH_LABELS && kappa !== null && kappa <= WEAK_KAPPA,
    };
    // A few labels are read again at once, since a pass may still be grading them.
    if (total >= ENOUGH_LABELS || labels > FEW_LABELS) known.set(key, check);
    return check;
  }
  // A transaction may hold the only connection, and so cannot wait for work outside it.
  if (db !== runtime().db) return work();
  const working = underWay.get(key) ?? work().finally(() => underWay.delete(key));
  underWay.set(key, working);
  return working;
}

/** How far people have checked each judge among the versions. */
export async function checksOf(db: Db, versions: EvaluatorVersion[]): Promise<Map<string, JudgeCheck>> {
  const checks = new Map<string, JudgeCheck>();
  for (const { id, teamId } of versions.filter((version) => traitsOf(evaluatorConfigOf(version)).criteria)) {
    checks.set(id, await checkOf(db, await findEvaluatorVersion(db, teamId, id)));
  }
  return checks;
}
