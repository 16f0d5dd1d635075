import { listQuery } from "@/lib/core/schemas/common";
import { describeEvaluator } from "@/lib/core/schemas/evaluator";
import { preview } from "@/lib/core/text";
import type { Evaluator, EvaluatorVersion } from "@/lib/platform/database/client";
import { LATEST_VERSION, listed, NEWEST_FIRST, pageOf } from "../lists";
import { useCase } from "../use-case";
import { evaluatorConfigOf } from "./versions";

export function evaluatorRows({ id, name, sample, versions }: Evaluator & { versions: EvaluatorVersion[] }) {
  return versions.map((latest) => {
    const config = evaluatorConfigOf(latest);
    const description = preview(describeEvaluator(config));
    return {
      id,
      name,
      sample,
      kind: config.kind,
      description,
      version: latest.version,
      changedAt: latest.createdAt,
    };
  });
}

export const listEvaluators = useCase({
  permission: "evaluation.read",
  input: listQuery,
  async run(query, { db, teamId }) {
    const where = listed(teamId, query);
    const evaluators = await db.evaluator.findMany({
      where,
      include: LATEST_VERSION,
      orderBy: NEWEST_FIRST,
      ...pageOf(query.page),
    });
    return { rows: evaluators.flatMap(evaluatorRows), total: await db.evaluator.count({ where }) };
  },
});
