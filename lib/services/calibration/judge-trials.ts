import { z } from "zod";
import { compareSeries } from "@/lib/core/compare/compare-series";
import { AppError, invalid } from "@/lib/core/errors";
import { isHeldOut } from "@/lib/core/evaluator/held-out";
import type { EvaluatorConfig } from "@/lib/core/evaluator/schema";
import { booleanDefinition } from "@/lib/core/score/scores";
import type { Cell } from "@/lib/core/stats/cells";
import { groupBy } from "@/lib/core/values/group-by";
import { id } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import { withPreviews } from "../attempts/previews";
import { audit } from "../audit/audit";
import { withVerdicts, type Judged } from "../evaluators/agreement/judgements";
import { keyOf } from "../evaluators/agreement/labelled-outputs";
import { plainDefinition } from "../evaluators/definitions";
import { findEvaluator } from "../evaluators/find-evaluator";
import { addEvaluatorVersion } from "../evaluators/versions";
import { NEWEST_FIRST } from "../lists";
import { lockRow } from "../lock-row";
import { found, useCase } from "../use-case";
import { findJudge } from "./find-judge";

/** How many of the outputs that a revision fixed are listed, and of those that it broke. */
const MOST_LISTED = 20;

/** A trial that has paid for no call in this long was cut short by a restart. */
const STALLED_MS = 5 * 60_000;

const agreementOf = ({ people, evaluator }: Judged): Cell =>
  evaluator === undefined ? "errored" : Number(people === evaluator);

/** The latest trial of a version or of a revision of it. Of the held-out half it gives figures, and no output. */
export const getJudgeTrial = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ evaluatorVersionId: id }),
  async run({ evaluatorVersionId }, context) {
    const { db } = context;
    const { version, outputs, judgements } = await findJudge(context, evaluatorVersionId);
    const held = outputs.filter(({ unit }) => isHeldOut(unit)).length;
    const labelled = { working: outputs.length - held, heldOut: held, judged: judgements.length };
    const test = await db.sampleTest.findFirst({
      where: { evaluatorVersionId, isOfLabels: true },
      include: { results: true },
      orderBy: NEWEST_FIRST,
    });
    if (!test) return { labelled, trial: null };

    const { _max: last } = await db.call.aggregate({
      where: { sampleTestId: test.id },
      _max: { createdAt: true },
    });
    const done = test.results.length;
    const size = test.size;
    const isRunning = done < size && Date.now() - Number(last.createdAt ?? test.createdAt) < STALLED_MS;
    const errors = test.results.filter(({ status }) => status === "errored");
    const progress = { id: test.id, done, size, isRunning, errors: errors.length };
    const after = withVerdicts(outputs, test.results, plainDefinition(version.definition));
    const error = after.find(({ evaluator, unit }) => !evaluator && !isHeldOut(unit))?.comment;
    if (!test.draft || isRunning) return { labelled, trial: { ...progress, error, revision: null } };

    const before = new Map(judgements.map((item) => [keyOf(item), agreementOf(item)]));
    const pairs = after.flatMap((item) => {
      const was = before.get(keyOf(item));
      return was === undefined ? [] : { item, was, is: agreementOf(item) };
    });
    const working = pairs.filter(({ item }) => !isHeldOut(item.unit));
    async function changedTo(now: 0 | 1) {
      const items = working.filter(({ was, is }) => is === now && was === 1 - now).map(({ item }) => item);
      return { total: items.length, rows: await withPreviews(db, items.slice(0, MOST_LISTED)) };
    }
    const cases = groupBy(
      pairs.filter(({ item }) => isHeldOut(item.unit)),
      ({ item }) => item.caseKey,
    );
    const { verdict, estimate, pairedCases } = compareSeries(
      [...cases.values()].map((some) => [some.map(({ was }) => was), some.map(({ is }) => is)]),
      booleanDefinition("Agreement"),
    );

    const revision = {
      heldOut: { verdict, estimate, pairedCases },
      fixed: await changedTo(1),
      broke: await changedTo(0),
    };
    return { labelled, trial: { ...progress, error, revision } };
  },
});

/** Saves what was tried as the judge's next version. The trial's results then check that version. */
export const saveJudgeTrial = useCase({
  permission: ["evaluation.manage", "evaluation.read"],
  input: z.strictObject({ trialId: id }),
  run: ({ trialId }, context) =>
    context.db.$transaction(async (tx) => {
      const { teamId } = context;
      await lockRow(tx, "Team", teamId);
      const { draft, evaluatorVersion: tried } = found(
        await tx.sampleTest.findFirst({
          where: { id: trialId, teamId, isOfLabels: true },
          include: { evaluatorVersion: true },
        }),
        "trial",
      );
      if (!draft) throw invalid(`This is saved already, as version ${tried.version}.`);
      const evaluator = await findEvaluator(tx, teamId, tried.evaluatorId);
      if (evaluator.versions.length > tried.version)
        throw new AppError(
          "revision_conflict",
          `${evaluator.name} has a newer version. Try your change on that one.`,
        );

      const { id: evaluatorVersionId, version } = await addEvaluatorVersion(
        tx,
        evaluator,
        JSON.parse(draft) as EvaluatorConfig,
      );
      await tx.sampleTest.update({ where: { id: trialId }, data: { evaluatorVersionId, draft: null } });
      await audit(
        tx,
        context,
        "evaluators",
        `Saved the evaluator ${quote(evaluator.name)}, at version ${version}`,
      );
      return { version };
    }),
});
