import { AppError, invalid } from "@/lib/core/errors";
import { MAX_GRADING_TRIES } from "@/lib/core/experiment/attempts";
import { MAX_ATTEMPTS, type LaunchPlan } from "@/lib/core/experiment/launch";
import { addCosts, type Cost, type Purpose } from "@/lib/core/spend/spend";
import { sum } from "@/lib/core/stats/moments";
import { formatCount, quote } from "@/lib/core/values/text";
import { describeFaults, graderNotes, whyCannotGrade } from "@/lib/engine/survey";
import { settingsHash } from "@/lib/files/content-hash";
import type { Database } from "@/lib/platform/database/client";
import { findDataset } from "../datasets/find-dataset";
import { findSliceVersion } from "../datasets/slices/find-slice";
import { findVersionByNumber } from "../evaluators/find-evaluator";
import { LATEST_VERSION } from "../lists";
import { capNotes, estimate, scaleCost } from "../spend/estimate";
import { found, type Context } from "../use-case";
import { ownChecksGraders } from "./own-checks";
import { planArm } from "./plan-arm";
import { planGrader, type Grader } from "./plan-grader";
import { answerNotes, selectionOf, survey } from "./selection";

/**
 * Resolves a plan and tries it on every case without calling anything. It refuses what could not run. Evaluator rules
 * do not apply to an experiment that a review owns.
 */
export async function planLaunch({ db, teamId }: Context, plan: LaunchPlan, { isForReview = false } = {}) {
  const { datasetId, sliceId } = plan;
  await findDataset(db, teamId, datasetId);
  const slice = sliceId ? await findSliceVersion(db, datasetId, sliceId, plan.sliceVersion) : null;
  const selection = await selectionOf(db, teamId, datasetId, plan.datasetVersion, slice);
  if (selection.caseCount * plan.repetitions > MAX_ATTEMPTS)
    throw invalid(
      `An experiment can have at most ${formatCount(MAX_ATTEMPTS)} attempts. Use fewer repetitions.`,
      "repetitions",
    );

  const agents = await Promise.all(
    plan.snapshotIds.map((id) => planArm(db, selection, id, plan, isForReview)),
  );
  const agentIds = agents.map(({ snapshot }) => snapshot.agentId);
  const notes = [...agents.flatMap((arm) => arm.notes), ...answerNotes(selection)];
  const [planned, chosen, ruled, ownChecks] = await survey(
    db,
    selection,
    agents,
    await Promise.all(
      plan.evaluatorIds.map((id) => chosenGrader(db, teamId, id, plan.evaluatorVersions?.[id])),
    ),
    isForReview ? [] : await ruledGraders(db, plan, agentIds, notes),
    isForReview ? [] : await ownChecksGraders(db, selection),
  );
  for (const {
    name,
    survey: { faults },
  } of planned) {
    if (faults) throw invalid(`${name} cannot run: ${describeFaults(faults, selection)}`, "snapshotIds");
  }

  for (const {
    name,
    survey: { unusable },
  } of [...chosen, ...ownChecks]) {
    if (unusable)
      throw invalid(
        `${name} cannot grade the case ${quote(unusable.caseId)}. ${unusable.error.message}`,
        "evaluatorIds",
      );
  }

  const arms = [];
  const additions: string[] = [];
  const costs: Record<Purpose, Cost[]> = { generation: [], grading: [] };
  for (const arm of planned) {
    const [obstacle] = chosen.flatMap((grader) => whyCannotGrade(grader, selection, arm) ?? []);
    if (obstacle) throw invalid(obstacle, "evaluatorIds");

    const graders: Grader[] = [...chosen];
    for (const grader of ruled.filter(({ covers }) => covers(arm.snapshot.agentId))) {
      const ruleObstacle = whyCannotGrade(grader, selection, arm);
      if (ruleObstacle) {
        notes.push(`A rule is passed over. ${ruleObstacle}`);
      } else {
        additions.push(`A rule adds ${grader.name} to ${arm.name}.`);
        graders.push(grader);
      }
    }
    for (const grader of ownChecks) {
      if (grader.survey.examples.size === 0 || graders.some(({ runsOwnChecks }) => runsOwnChecks)) continue;
      const ownObstacle = whyCannotGrade(grader, selection, arm);
      if (ownObstacle) throw invalid(`The cases have checks of their own. ${ownObstacle}`, "snapshotIds");
      additions.push(`The cases' own checks are graded too, as ${quote(grader.name)}.`);
      graders.push(grader);
    }
    // A case that has no checks of its own needs no note.
    notes.push(...graders.flatMap((grader) => (grader.runsOwnChecks ? [] : graderNotes(grader, selection))));
    if (graders.length + arm.definitions.length === 0)
      notes.push("With no evaluator, the outputs have no score until people review them.");
    arms.push({ ...arm, graders });

    const { cost, outputTokens } = await estimate(db, teamId, "generation", arm.survey);
    costs.generation.push(scaleCost(cost, arm.repetitions));
    for (const grader of graders)
      costs.grading.push(
        scaleCost((await estimate(db, teamId, "grading", grader.survey, outputTokens)).cost, arm.repetitions),
      );
  }

  const estimates = { generation: addCosts(costs.generation), grading: addCosts(costs.grading) };
  const pinned: LaunchPlan = {
    ...plan,
    datasetVersion: selection.version,
    sliceVersion: slice?.version,
    evaluatorVersions: Object.fromEntries(
      chosen.map(({ version }) => [version.evaluatorId, version.version]),
    ),
  };
  const { groupCallLimit } = await db.team.findUniqueOrThrow({ where: { id: teamId } });
  const mostCalls = estimates.generation.calls + estimates.grading.calls * MAX_GRADING_TRIES;

  return {
    pinned,
    selection,
    arms,
    summary: {
      caseCount: selection.caseCount,
      attempts: selection.caseCount * sum(arms.map(({ repetitions }) => repetitions)),
      estimates,
      planHash: settingsHash([pinned, arms.map(({ graders }) => graders.map(({ version }) => version.id))]),
      /** Set for a group that could need more calls than the team's limit, with every grading tried in full. */
      overLimit: arms.length > 1 && mostCalls > groupCallLimit ? { mostCalls, limit: groupCallLimit } : null,
      hasTools: arms.some(({ agent }) => agent.endpoint && agent.toolbox),
      /** The evaluators that rules add. Unlike the notes, these are not warnings. */
      additions: [...new Set(additions)],
      notes: [...new Set([...notes, ...(await capNotes(db, teamId, estimates))])],
    },
  };
}

async function chosenGrader(db: Database, teamId: string, evaluatorId: string, version?: number) {
  const grader = await planGrader(db, await findVersionByNumber(db, teamId, evaluatorId, version));
  if (!grader.isPairwise) return grader;
  throw invalid(
    `${grader.name} compares finished experiments. Launch without it, then use it from their comparison.`,
    "evaluatorIds",
  );
}

/** The graders that rules add. A rule that cannot be followed becomes a note, so that it does not block every launch. */
async function ruledGraders(
  db: Database,
  { datasetId, evaluatorIds }: LaunchPlan,
  agentIds: string[],
  notes: string[],
) {
  const applies = { OR: [{ datasetId }, { agentId: { in: agentIds } }] };
  const evaluators = await db.evaluator.findMany({
    where: { archivedAt: null, id: { notIn: evaluatorIds }, rules: { some: applies } },
    include: { ...LATEST_VERSION, rules: { where: applies } },
    orderBy: { id: "asc" },
  });

  const graders = [];
  for (const { name, versions, rules } of evaluators) {
    try {
      const grader = await planGrader(db, { ...found(versions[0], "evaluator"), evaluator: { name } });
      if (grader.isPairwise) throw invalid("It compares two experiments.");
      graders.push({
        ...grader,
        covers: (agentId: string) => rules.some((rule) => rule.datasetId || rule.agentId === agentId),
      });
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      notes.push(`A rule for ${name} is passed over. ${error.message}`);
    }
  }
  return graders;
}
