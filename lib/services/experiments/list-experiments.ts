import { listQuery } from "@/lib/core/schemas/common";
import { containing, listed, NEWEST_FIRST, pageOf } from "../lists";
import { useCase } from "../use-case";
import { describeExperiment } from "./describe-experiment";
import { WITH_PLAN } from "./find-experiment";

export const listExperiments = useCase({
  permission: "evaluation.read",
  input: listQuery,
  async run(query, { db, teamId }) {
    const name = containing(query.search);
    const where = {
      ...listed(teamId, { ...query, search: "" }),
      OR: [{ name }, { dataset: { name } }, { snapshot: { agent: { name } } }],
    };
    const experiments = await db.experiment.findMany({
      where,
      include: WITH_PLAN,
      orderBy: NEWEST_FIRST,
      ...pageOf(query.page),
    });

    return {
      rows: await Promise.all(experiments.map((experiment) => describeExperiment(db, experiment))),
      total: await db.experiment.count({ where }),
    };
  },
});
