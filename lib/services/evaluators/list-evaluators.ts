import { isPairwiseJudge, runsOwnChecks, traitsOf } from "@/lib/core/evaluator/schema";
import { listQuery } from "@/lib/core/values/schemas";
import { preview } from "@/lib/core/values/text";
import type { Db, Evaluator, EvaluatorVersion } from "@/lib/platform/database/client";
import { newestPage, LATEST_VERSION, listFilter } from "../lists";
import { useCase } from "../use-case";
import { checksOf } from "./agreement/judge-checks";
import { evaluatorConfigOf } from "./versions";

/** A list row for each evaluator, describing its latest version. */
export async function evaluatorRows(db: Db, evaluators: (Evaluator & { versions: EvaluatorVersion[] })[]) {
  const checks = await checksOf(
    db,
    evaluators.flatMap(({ versions }) => versions.slice(0, 1)),
  );

  return evaluators.flatMap(({ id, name, sample, versions }) =>
    versions.slice(0, 1).map((latest) => {
      const config = evaluatorConfigOf(latest);
      return {
        id,
        name,
        sample,
        kind: config.kind,
        description: preview(traitsOf(config).sentence),
        isPairwise: isPairwiseJudge(config),
        runsOwnChecks: runsOwnChecks(config),
        judgeCheck: checks.get(latest.id),
        version: latest.version,
        definitionId: latest.definitionId,
        changedAt: latest.createdAt,
        versions: versions.map((row) => ({
          id: row.id,
          number: row.version,
          isPairwise: isPairwiseJudge(evaluatorConfigOf(row)),
        })),
      };
    }),
  );
}

export const listEvaluators = useCase({
  permission: "evaluation.read",
  input: listQuery,
  async run(query, { db, teamId }) {
    const where = listFilter(teamId, query);
    const evaluators = await db.evaluator.findMany({ where, include: LATEST_VERSION, ...newestPage(query) });
    return { rows: await evaluatorRows(db, evaluators), total: await db.evaluator.count({ where }) };
  },
});
