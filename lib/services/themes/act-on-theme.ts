// Turns a theme into cases to test a fix on, or into a judge that watches for it.
import { z } from "zod";
import { invalid, parseInput } from "@/lib/core/errors";
import { evaluatorConfig } from "@/lib/core/evaluator/schema";
import { MAX_TICKED_TRACES } from "@/lib/core/production/filter";
import { outputIdOf } from "@/lib/core/score/target";
import { id } from "@/lib/core/values/schemas";
import { clip, quote } from "@/lib/core/values/text";
import { audit } from "../audit/audit";
import { sendTracesToDataset } from "../browsing/send-to-dataset";
import { examplesFrom, type Teachable } from "../calibration/examples";
import { chunksOf } from "../chunks";
import { findVersion } from "../datasets/find-dataset";
import { findRevisions } from "../datasets/revisions";
import { storeSlice } from "../datasets/slices/save-slice";
import { pinDefaults } from "../endpoints/pin-defaults";
import { describeHighlight } from "../evaluators/agreement/labelled-outputs";
import { freeName } from "../evaluators/set-up-evaluator";
import { addEvaluatorVersion } from "../evaluators/versions";
import { hiddenFrom } from "../labels/hidden-labels";
import { shows, themeReadings } from "../labels/theme-readings";
import { NEWEST_FIRST } from "../lists";
import { lockRow } from "../lock-row";
import { useCase } from "../use-case";
import { findTheme, WITH_CASE } from "./marks";
import { usualModel } from "./usual-model";

const FIRST_EXAMPLES = 3;

/** Adds the theme's cases to a slice of that name. They were picked for how they came out, and the slice says so. */
export const sliceTheme = useCase({
  permission: ["evaluation.manage", "evaluation.read"],
  input: z.strictObject({ themeId: id, datasetId: id }),
  async run({ themeId, datasetId }, context) {
    const { db, teamId } = context;
    const { theme, marks } = await findTheme(context, themeId);
    const { version } = await findVersion(db, teamId, datasetId);
    const marked = await db.themeMark.findMany({
      where: { ...marks, attempt: { revision: { datasetId } } },
      include: WITH_CASE,
    });
    const present = await findRevisions(
      db,
      datasetId,
      version,
      marked.flatMap(({ attempt }) => attempt?.revision.caseId ?? []),
    );
    if (present.size === 0) throw invalid("The dataset no longer has any of this theme's cases.");

    const latest = await db.sliceVersion.findFirst({
      where: { slice: { datasetId, name: theme.name } },
      orderBy: { version: "desc" },
    });
    if (latest && !latest.isBiased)
      throw invalid(`The dataset has another slice called ${quote(theme.name)}. Rename the theme first.`);
    return storeSlice(
      { datasetId, name: theme.name, cases: { by: "hand", change: "add", caseIds: [...present.keys()] } },
      context,
      true,
    );
  },
});

/** Adds the theme's production traces to a dataset of that name, which it makes if there is none. */
export const makeThemeCases = useCase({
  permission: ["evaluation.manage", "evaluation.read"],
  input: z.strictObject({ themeId: id }),
  async run({ themeId }, context) {
    const { db, teamId, userId } = context;
    const { theme, marks } = await findTheme(context, themeId);
    const traces = await db.productionTrace.findMany({
      where: { teamId, erasedAt: null, themeMarks: { some: marks } },
      select: { otelId: true },
      orderBy: { startedAt: "desc" },
    });
    if (traces.length === 0) throw invalid("This theme is on no production trace.");

    const dataset = await db.dataset.findUnique({ where: { teamId_name: { teamId, name: theme.name } } });
    const sent = { datasetId: dataset?.id ?? "", added: 0, present: 0 };
    for (const chunk of chunksOf(traces, MAX_TICKED_TRACES)) {
      const { datasetId, added, present } = await sendTracesToDataset(
        { userId, teamId },
        {
          ...(sent.datasetId ? { datasetId: sent.datasetId } : { name: theme.name }),
          traces: { traceIds: chunk.map(({ otelId }) => otelId) },
        },
      );
      Object.assign(sent, { datasetId, added: sent.added + added, present: sent.present + present });
    }
    return sent;
  },
});

/** Makes a judge that fails an output with the theme, and is checked against where people saw it. It calls no model. */
export const makeThemeJudge = useCase({
  permission: ["evaluation.manage", "evaluation.read"],
  input: z.strictObject({ themeId: id }),
  async run({ themeId }, context) {
    const { db, teamId } = context;
    const { theme, names, marks } = await findTheme(context, themeId);
    const shown = new Map<string, Teachable>();
    const where = { scenarios: { some: { themeMarks: { some: { ...marks, source: "person" as const } } } } };
    for (const review of await db.review.findMany({ where, orderBy: NEWEST_FIRST })) {
      for (const output of (await themeReadings(db, review, names, hiddenFrom(context))).outputs) {
        const notes = output.highlights.filter((item) => item.themeId === theme.id).map(describeHighlight);
        const item = { ...output, otherAttemptId: null, people: "Fail", notes };
        if (shows(output, theme)) shown.set(outputIdOf(item), item);
      }
    }

    const examples = (await examplesFrom(context, [...shown.values()], FIRST_EXAMPLES)).map(
      ({ example }) => example,
    );
    // A rubric is a template, in which the name must stay text.
    const fault = theme.name.replace(/\{(?=[{%])/g, "{ ");
    const config = await pinDefaults(
      db,
      teamId,
      parseInput(evaluatorConfig, {
        kind: "judge",
        scale: "boolean",
        model: await usualModel(db, teamId),
        rubric: `Look for one kind of failure only: ${fault}.\nThe output fails if it shows this failure, and passes otherwise, whatever else is wrong with it.`,
        ...(examples.length > 0 && { examples }),
      }),
    );

    return db.$transaction(async (tx) => {
      await lockRow(tx, "Team", teamId);
      const made = await tx.evaluator.findFirst({ where: { themeId: theme.id, archivedAt: null } });
      if (made) return { id: made.id };

      const name = await freeName(tx, teamId, `Free of ${quote(clip(theme.name, 70))}`);
      const evaluator = await tx.evaluator.create({
        data: { teamId, name, question: name, themeId: theme.id },
      });
      await addEvaluatorVersion(tx, evaluator, config);
      await audit(tx, context, "evaluators", `Saved the evaluator ${quote(name)}, at version 1`);
      return { id: evaluator.id };
    });
  },
});
