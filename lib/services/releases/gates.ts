import { z } from "zod";
import { invalid } from "@/lib/core/errors";
import { isPairwiseJudge } from "@/lib/core/evaluator/schema";
import { gateInput } from "@/lib/core/gate/release-api";
import { hasFigure } from "@/lib/core/review/standing";
import { figureRange } from "@/lib/core/score/scores";
import { formatFigure } from "@/lib/core/values/format";
import { basedOn, id } from "@/lib/core/values/schemas";
import { listOf, quote } from "@/lib/core/values/text";
import type { Db } from "@/lib/platform/database/client";
import { findAgent } from "../agents/find-agent";
import { audit } from "../audit/audit";
import { findDataset } from "../datasets/find-dataset";
import { editVersion, refuseIfChanged } from "../edit-version";
import { findDefinition, plainDefinition } from "../evaluators/definitions";
import { findVersionByNumber } from "../evaluators/find-evaluator";
import { evaluatorConfigOf } from "../evaluators/versions";
import { lockRow } from "../lock-row";
import { seriesKey } from "../scores/series";
import { found, useCase } from "../use-case";
import { describeGate, describeGateChanges } from "./describe-gate";
import { findGate, type PublishGateView } from "./find-gate";
import { idsOfScores } from "./ignored-scores";

export function gateVersion(gate: PublishGateView | null): string {
  const { datasetId, key, minCoverage, floor, notWorse, ignore } = gate ?? {};
  return editVersion({ datasetId, key, minCoverage, floor, notWorse, ignore: ignore?.toSorted() });
}

export const getGate = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ agentId: id }),
  run: async ({ agentId }, { db, teamId }) => findGate(db, (await findAgent(db, teamId, agentId)).id),
});

async function resolveSeries(db: Db, teamId: string, series: z.output<typeof gateInput>["series"]) {
  if (series.sourceKind !== "judge")
    return { definition: await findDefinition(db, teamId, series.definitionId), evaluatorVersionId: null };

  const version = await findVersionByNumber(db, teamId, series.evaluatorId, series.evaluatorVersion);
  if (isPairwiseJudge(evaluatorConfigOf(version)))
    throw invalid("A pairwise judge gives no score to one snapshot alone.", "series");
  return { definition: version.definition, evaluatorVersionId: version.id };
}

/** Pins the evaluator's version, so that editing the evaluator cannot loosen the gate. */
export const setGate = useCase({
  permission: "gate.manage",
  input: gateInput.extend({ basedOn }),
  async run({ agentId, series, floor = null, ignore, basedOn, ...settings }, context) {
    const { db, teamId } = context;
    const agent = await findAgent(db, teamId, agentId);
    await findDataset(db, teamId, settings.datasetId);
    const { definition: row, evaluatorVersionId } = await resolveSeries(db, teamId, series);

    const definition = plainDefinition(row);
    if (!hasFigure(definition)) throw invalid("Choose a score that has a pass rate or a mean.", "series");
    const [min, max] = figureRange(definition);
    if (floor !== null && (floor < min || floor > max))
      throw invalid(
        `The floor lies from ${formatFigure(min, definition)} to ${formatFigure(max, definition)}.`,
        "floor",
      );

    const ignoredIds = await idsOfScores(db, teamId, ignore);
    if (ignoredIds.includes(series.sourceKind === "judge" ? series.evaluatorId : row.id))
      throw invalid("The gate goes by this score, so it cannot also ignore it.", "ignore");

    const score = { source: series.sourceKind, definitionId: row.id, evaluatorVersionId };
    const data = { ...settings, ...score, floor, ignoredIds };
    return db.$transaction(async (tx) => {
      await lockRow(tx, "Agent", agentId);
      const before = await findGate(tx, agentId);
      refuseIfChanged(basedOn, gateVersion(before));
      await tx.publishGate.upsert({ where: { agentId }, create: { agentId, teamId, ...data }, update: data });

      const gate = found(await findGate(tx, agentId), "gate");
      const details = before ? listOf(describeGateChanges(before, gate)) : describeGate(gate);
      if (details)
        await audit(
          tx,
          context,
          "releases",
          `${before ? "Changed" : "Set"} the gate of ${quote(agent.name)}: ${details}`,
        );
      return gate;
    });
  },
});

export const removeGate = useCase({
  permission: "gate.manage",
  input: z.strictObject({ agentId: id, basedOn }),
  run: ({ agentId, basedOn }, context) =>
    context.db.$transaction(async (tx) => {
      const { name } = await findAgent(tx, context.teamId, agentId);
      await lockRow(tx, "Agent", agentId);
      const gate = await findGate(tx, agentId);
      refuseIfChanged(
        basedOn,
        gateVersion(gate),
        "Someone changed the gate meanwhile, so it was not removed.",
      );
      if (!gate) return;

      await tx.publishGate.delete({ where: { agentId } });
      await audit(
        tx,
        context,
        "releases",
        `Removed the gate of ${quote(name)}, which had ${describeGate(gate)}`,
      );
    }),
});

/** The scores that a gate can use: every evaluator version, and whatever people or programs have scored. */
export const listGateSeries = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  async run(_, { db, teamId }) {
    const versions = await db.evaluatorVersion.findMany({
      where: { teamId, OR: [{ evaluator: { archivedAt: null } }, { gates: { some: {} } }] },
      include: { evaluator: true, definition: true },
      orderBy: [{ evaluator: { name: "asc" } }, { version: "desc" }],
    });
    const judged = versions
      .filter((version) => !isPairwiseJudge(evaluatorConfigOf(version)))
      .map(({ id, evaluator, version, definition }) => ({
        key: seriesKey("judge", id),
        label: `${evaluator.name}, version ${version}`,
        definition: plainDefinition(definition),
        series: { sourceKind: "judge" as const, evaluatorId: evaluator.id, evaluatorVersion: version },
      }));

    const given = (["human", "api"] as const).map(async (source) => {
      const used = [
        { series: { some: { source, OR: [{ reviewId: null }, { review: { otherExperimentId: null } }] } } },
        { gates: { some: { source } } },
      ];
      const definitions = await db.scoreDefinition.findMany({
        where: { teamId, OR: used },
        orderBy: { name: "asc" },
      });
      return definitions.map((row) => ({
        key: seriesKey(source, row.id),
        label: `${row.name}, ${source === "human" ? "from people" : "given elsewhere"}`,
        definition: plainDefinition(row),
        series: { sourceKind: source, definitionId: row.id },
      }));
    });
    return [...judged, ...(await Promise.all(given)).flat()];
  },
});
