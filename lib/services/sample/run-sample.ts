import { z } from "zod";
import { conflict } from "@/lib/core/errors";
import type { EvaluatorConfig } from "@/lib/core/evaluator/schema";
import { takeSnapshot } from "../agents/snapshots";
import { mergeCases } from "../datasets/merge-cases";
import { addEvaluatorVersion } from "../evaluators/versions";
import { launch } from "../launching/launch-experiments";
import { isUniqueViolation } from "../unique-name";
import { useCase } from "../use-case";
import { SAMPLE_CASES } from "./cases";
import { sampleBaseUrl } from "./sample-address";

const EVALUATORS: Record<string, EvaluatorConfig> = {
  "Right answer": { kind: "assertion", check: "contains", ignoreCase: true },
  "Not misleading": {
    kind: "assertion",
    check: "regex",
    value: "{{expected}}|a colleague",
    ignoreCase: true,
  },
};

/** Creates the sample's dataset, agents and evaluators, and launches them like any others. */
export const runSample = useCase({
  permission: ["connection.manage", "agent.manage", "evaluation.manage", "evaluation.execute", "agent.test"],
  input: z.strictObject({}),
  async run(_, context) {
    const { db, teamId } = context;
    // Reuse what an interrupted try created. A name that the team uses for something of its own is refused.
    const named = (name: string) => ({
      where: { teamId_name: { teamId, name }, sample: true },
      update: { archivedAt: null },
    });
    const create = (name: string) => ({ teamId, name, sample: true });

    const parts = db.$transaction(async (tx) => {
      const connection = await tx.connection.upsert({
        ...named("Sample help desk"),
        create: {
          ...create("Sample help desk"),
          kind: "http",
          baseUrl: sampleBaseUrl(),
          timeoutSeconds: 30,
          models: "[]",
        },
      });
      const dataset = await tx.dataset.upsert({
        ...named("Bike shop questions"),
        create: create("Bike shop questions"),
      });

      const snapshotIds = [];
      for (const version of ["v1", "v2"]) {
        const agent = await tx.agent.upsert({
          ...named(`Help desk ${version}`),
          create: create(`Help desk ${version}`),
        });
        const config = {
          kind: "http",
          connection: connection.id,
          path: `/${version}`,
          output: "answer",
          context: "sources",
          version,
        } as const;
        snapshotIds.push((await takeSnapshot(tx, agent, config)).id);
      }

      const evaluatorIds = [];
      for (const [name, config] of Object.entries(EVALUATORS)) {
        const evaluator = await tx.evaluator.upsert({
          ...named(name),
          create: { ...create(name), question: name },
        });
        await addEvaluatorVersion(tx, evaluator, config);
        evaluatorIds.push(evaluator.id);
      }
      return { dataset, snapshotIds, evaluatorIds };
    });

    const { dataset, ...plan } = await parts.catch((error: unknown) => {
      if (!isUniqueViolation(error)) throw error;
      throw conflict("This team already uses one of the sample's names for something of its own.");
    });
    await mergeCases(context, dataset, SAMPLE_CASES, { message: "The sample's cases" });
    return launch(
      {
        ...plan,
        datasetId: dataset.id,
        repetitions: 1,
        concurrency: 4,
        toolPolicy: "read_only",
        requestKey: "sample",
      },
      context,
    );
  },
});
