import { z } from "zod";
import { snapshotName } from "@/lib/core/agent/snapshot-name";
import { comparisonQuery, decisionInput } from "@/lib/core/compare/schema";
import { invalid } from "@/lib/core/errors";
import { id, pageQuery, requestKey } from "@/lib/core/values/schemas";
import { listOf, quote, storable } from "@/lib/core/values/text";
import { audit } from "../audit/audit";
import { refuseIfChanged } from "../edit-version";
import { containing, NEWEST_FIRST, newestPage } from "../lists";
import { idempotent } from "../request-key";
import { useCase } from "../use-case";
import { describeComparison } from "./compare-experiments";

/** Decisions are append-only. Each keeps the verdict as it stood, since later labels and passes can change it. */
export const recordDecision = useCase({
  permission: ["decision.record", "evaluation.read"],
  input: decisionInput.extend({ requestKey }),
  run: idempotent("decision", async ({ chosenId, note, verdict, ...query }, context, storeReply) => {
    const { db, teamId, userId } = context;
    const { arms, stopped } = await describeComparison(context, query);
    if (!stopped) throw invalid("There is no verdict to decide on while an experiment is running.");
    const { sentence } = stopped.report.headline;
    refuseIfChanged(
      verdict,
      sentence,
      `The verdict has changed, so nothing was recorded. It now reads: ${sentence}. Record again if your decision stands.`,
    );

    const index = arms.findIndex(({ run }) => run.id === chosenId);
    if (chosenId !== null && index === -1)
      throw invalid("Choose one of the experiments that are compared.", "chosenId");
    const outcome =
      index === -1 ? "Get more evidence" : `${index === 0 ? "Keep" : "Use"} ${arms[index]?.name}`;

    return db.$transaction(async (tx) => {
      const experimentIds = arms.map(({ run }) => run.id);
      const { id } = await tx.decision.create({
        data: {
          teamId,
          userId,
          experimentIds,
          chosenId,
          outcome,
          note,
          evidence: storable(sentence),
        },
      });
      const compared = listOf(
        arms.map(({ run: { agent } }) => snapshotName({ agent, number: agent.snapshotNumber })),
      );
      await audit(
        tx,
        context,
        "work",
        `Decided between ${compared} on ${quote(arms[0]?.run.dataset.name ?? "")}: ${outcome}`,
      );
      return storeReply(tx, { id });
    });
  }),
});

/** The decisions that concern the baseline and any of the candidates, the newest first. */
export const listDecisions = useCase({
  permission: "evaluation.read",
  input: comparisonQuery,
  run: ({ baselineId, candidateIds }, { db, teamId }) =>
    db.decision.findMany({
      where: {
        teamId,
        AND: [{ experimentIds: { has: baselineId } }, { experimentIds: { hasSome: candidateIds } }],
      },
      omit: { teamId: true, userId: true },
      include: { user: { select: { name: true } } },
      orderBy: NEWEST_FIRST,
    }),
});

/** The team's decisions, the newest first. With `experimentIds`, those that concern any of these. */
export const searchDecisions = useCase({
  permission: "evaluation.read",
  input: pageQuery.extend({
    experimentIds: z.array(id).max(1000).optional(),
    size: z.int().min(1).max(200).optional(),
  }),
  async run({ search, experimentIds, ...page }, { db, teamId }) {
    const words = search.trim().split(/\s+/).map(containing);
    const where = {
      teamId,
      experimentIds: experimentIds && { hasSome: experimentIds },
      AND: words.map((word) => ({
        OR: [{ note: word }, { outcome: word }, { evidence: word }, { user: { name: word } }],
      })),
    };
    const decisions = await db.decision.findMany({
      where,
      omit: { teamId: true, userId: true },
      include: { user: { select: { name: true } } },
      ...newestPage(page),
    });
    return { rows: decisions, total: await db.decision.count({ where }) };
  },
});
