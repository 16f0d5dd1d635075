import { z } from "zod";
import { invalid } from "@/lib/core/errors";
import type { EvidenceRecord } from "@/lib/core/suite/upload";
import { id } from "@/lib/core/values/schemas";
import { agentKey } from "@/lib/engine/reuse";
import { settingsHash } from "@/lib/files/content-hash";
import { configOf } from "../agents/snapshots";
import { configHash } from "../evaluators/config-hash";
import { findBatchExperiment } from "../experiments/find-experiment";
import { useCase } from "../use-case";
import { describeRun } from "./describe-experiment";
import { withFinishedPasses } from "./finished-passes";
import { loadArm } from "./load-arm";

export const getEvidence = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ experimentId: id }),
  async run({ experimentId }, { db, teamId }): Promise<EvidenceRecord> {
    const whole = await findBatchExperiment(db, teamId, experimentId);
    const { experiment, isMoving } = await withFinishedPasses(db, whole);
    if (isMoving) throw invalid("The experiment is still running.");
    const { agent, status, repetitions, expense } = await describeRun(db, whole);

    const series = experiment.series.filter(({ source, pass }) => source !== "human" && !pass?.baselineId);
    const { series: infos, cases, earlyStop } = await loadArm(db, { ...experiment, series });
    return {
      name: agent.name,
      status,
      repetitions,
      expense,
      earlyStop,
      agentKey: agentKey(configOf(whole.snapshot)),
      series: infos.map(
        ({ key, definitionId, definition, source, isPosted = false, evaluator, earlierRules }, index) => {
          const pass = series[index]?.pass;
          return {
            key,
            definitionId,
            definition,
            isPosted,
            earlierRules,
            name: evaluator?.name ?? definition.name,
            instrument: pass ? configHash(pass.evaluatorVersion, pass.rules) : settingsHash(definition),
            sourceKind: source,
            evaluator: evaluator ?? null,
          };
        },
      ),
      cases: cases.map(({ caseId, contentHash, cells }) => ({ caseId, contentHash, cells })),
    };
  },
});
