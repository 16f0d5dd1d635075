import sql from "sql-template-tag";
import { z } from "zod";
import { modelSettings } from "@/lib/core/connection/model";
import { ERASED } from "@/lib/core/erasure/erased";
import { invalid } from "@/lib/core/errors";
import { traitsOf } from "@/lib/core/evaluator/schema";
import { MAX_THEME_NAME, tidyThemeName } from "@/lib/core/review/highlight";
import { standingOf } from "@/lib/core/review/standing";
import { passes } from "@/lib/core/score/scores";
import { outputIdOf } from "@/lib/core/score/target";
import { requestKey } from "@/lib/core/values/schemas";
import { clip } from "@/lib/core/values/text";
import type { ThemeMark } from "@/lib/platform/database/client";
import { prepareQuestion } from "../endpoints/ask-model";
import { describeHighlight } from "../evaluators/agreement/labelled-outputs";
import { plainDefinition } from "../evaluators/definitions";
import { evaluatorConfigOf } from "../evaluators/versions";
import { hiddenFrom } from "../labels/hidden-labels";
import { labelHistories } from "../labels/histories";
import { ensureThemes, readThemes } from "../labels/theme-names";
import { NEWEST_FIRST } from "../lists";
import { query } from "../query";
import { idempotent } from "../request-key";
import { found, useCase, type Context } from "../use-case";
import { usualModel } from "./usual-model";

/** How many notes are read, and how many reasons. */
const MOST_OF_EACH = 150;

const MAX_REMARK = 500;

/** How far back the notes and reasons are looked for: in labelled scenarios, in passes, and in one pass's scores. */
const LATEST = { scenarios: 2000, passes: 10, scores: 2000 };

const INSTRUCTIONS = [
  "You are given numbered remarks on an AI system's outputs, by reviewers and by automatic judges.",
  "Group the remarks that describe the same kind of failure into at most 10 themes. Leave out praise, and any remark that fits no theme.",
  'Name each theme in under 8 words that say what the system does wrong, such as "Invents a refund policy". Name no person.',
  "Where one of the existing themes fits, use its exact name.",
].join("\n");

const reply = z.strictObject({
  themes: z.array(z.strictObject({ name: z.string(), remarks: z.array(z.number()) })),
});

type Remark = Pick<ThemeMark, "scenarioId" | "attemptId" | "traceId"> & { text: string };

const UNMARKED = { themeMarks: { none: {} } } as const;

/** What people wrote on outputs that have no theme yet. A pair's note does not say which output it means. */
async function notesOf(context: Context): Promise<Remark[]> {
  const { db, teamId } = context;
  const scenarios = await db.scenario.findMany({
    where: {
      teamId,
      labelCount: { gt: 0 },
      otherAttemptId: null,
      review: { archivedAt: null },
      NOT: hiddenFrom(context),
      OR: [{ attempt: { ...UNMARKED, erasedAt: null } }, { trace: { ...UNMARKED, erasedAt: null } }],
    },
    orderBy: NEWEST_FIRST,
    take: LATEST.scenarios,
  });
  const histories = await labelHistories(db, { scenarioId: { in: scenarios.map(({ id }) => id) } });
  return scenarios.map(({ id: scenarioId, attemptId, traceId }) => {
    const texts = standingOf(histories.get(scenarioId) ?? []).ratings.flatMap(({ content }) => [
      content.note,
      ...(content.highlights ?? []).map(describeHighlight),
    ]);
    return { scenarioId, attemptId, traceId, text: texts.filter(Boolean).join(" ") };
  });
}

/** Why the team's latest judges failed outputs that have no theme yet. */
async function reasonsOf({ db, teamId }: Context): Promise<Remark[]> {
  const passesByModels = await db.gradingPass.findMany({
    where: {
      teamId,
      archivedAt: null,
      baselineId: null,
      evaluatorVersion: { connectionId: { not: null } },
      series: { OR: [{ experimentId: null }, { experiment: { archivedAt: null } }] },
    },
    include: { evaluatorVersion: { include: { definition: true } } },
    orderBy: NEWEST_FIRST,
    take: LATEST.passes,
  });
  const remarks: Remark[] = [];
  for (const { seriesId, evaluatorVersion: version } of passesByModels) {
    if (!traitsOf(evaluatorConfigOf(version)).criteria) continue;
    const scores = await query<Remark & { number: number }>(
      db,
      sql`
      SELECT NULL::uuid AS "scenarioId", "attemptId", "traceId", number, left(comment, ${MAX_REMARK}::int) AS text FROM "Score" s
      WHERE "seriesId" = ${seriesId}::uuid AND status = 'graded' AND comment IS NOT NULL
        AND NOT EXISTS (SELECT FROM "ThemeMark" WHERE "attemptId" = s."attemptId")
        AND NOT EXISTS (SELECT FROM "ThemeMark" WHERE "traceId" = s."traceId")
      ORDER BY id DESC LIMIT ${LATEST.scores}`,
    );
    remarks.push(...scores.filter(({ number }) => !passes(number, plainDefinition(version.definition))));
  }
  return remarks;
}

const input = z.strictObject({ model: modelSettings.shape.model.optional() });

async function planProposal(context: Context, given: z.output<typeof input>) {
  const { db, teamId } = context;
  const model = given.model ?? (await usualModel(db, teamId));
  const usable = (remarks: Remark[]) =>
    remarks.filter(({ text }) => text.trim() && !text.startsWith(ERASED)).slice(0, MOST_OF_EACH);
  const notes = usable(await notesOf(context));
  const reasons = usable(await reasonsOf(context));
  const remarks = [...notes, ...reasons];
  if (remarks.length === 0)
    throw invalid("There is no note, and no reason from a judge, on an output that has no theme yet.");

  const { themes } = await readThemes(db, teamId);
  const question = await prepareQuestion(
    context,
    { model },
    {
      instructions: INSTRUCTIONS,
      material: [
        [
          "existing-themes",
          themes.flatMap(({ name, isProposal, archivedAt }) => (isProposal || archivedAt ? [] : name)),
        ],
        [
          "remarks",
          remarks
            .map(({ text }, index) => `${index + 1}. ${clip(text.replace(/\s+/g, " "), MAX_REMARK)}`)
            .join("\n"),
        ],
      ],
      reply,
    },
  );
  return { ...question, model, remarks, notes: notes.length, reasons: reasons.length };
}

export const checkThemeProposal = useCase({
  permission: ["review.manage", "evaluation.execute", "evaluation.read"],
  input,
  async run(given, context) {
    const { estimate, model, notes, reasons } = await planProposal(context, given);
    return { estimate, model, notes, reasons };
  },
});

/** Has a model group notes and judges' reasons into themes. Nothing counts until a person accepts it. */
export const proposeThemes = useCase({
  permission: ["review.manage", "evaluation.execute", "evaluation.read"],
  input: input.extend({ requestKey }),
  run: idempotent("theme proposal", async (given, context, storeReply) => {
    const { db, teamId } = context;
    const { ask, remarks } = await planProposal(context, given);
    const proposed = (await ask()).themes
      .map(({ name, remarks: numbers }) => ({
        name: clip(tidyThemeName(name), MAX_THEME_NAME - 1),
        outputs: [
          ...new Map(
            numbers
              .flatMap((number) => remarks[number - 1] ?? [])
              .map((remark) => [outputIdOf(remark), remark]),
          ).values(),
        ],
      }))
      .filter(({ name, outputs }) => name && outputs.length > 0);

    return db.$transaction(async (tx) => {
      const { rowNamed } = await ensureThemes(
        tx,
        teamId,
        proposed.map(({ name }) => name),
        true,
      );
      const data = proposed.flatMap(({ name, outputs }) =>
        outputs.map(({ scenarioId, attemptId, traceId }) => ({
          teamId,
          scenarioId,
          attemptId,
          traceId,
          source: "proposed" as const,
          themeId: found(rowNamed(name), "theme").id,
        })),
      );
      await tx.themeMark.createMany({ data });
      return storeReply(tx, { themes: proposed.length });
    });
  }),
});
