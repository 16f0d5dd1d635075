import { z } from "zod";
import type { EvidenceRecord } from "@/lib/core/api/run";
import { invalid } from "@/lib/core/errors";
import { id } from "@/lib/core/schemas/common";
import { settingsHash } from "@/lib/files/content-hash";
import { plainDefinition } from "../evaluators/definitions";
import { instrumentOf } from "../evaluators/instrument";
import { useCase } from "../use-case";
import { describeRun } from "./describe-experiment";
import { findBatchExperiment } from "./find-experiment";
import { loadArm } from "./load-arm";

export const getEvidence = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ experimentId: id }),
  async run({ experimentId }, { db, teamId }): Promise<EvidenceRecord> {
    const experiment = await findBatchExperiment(db, teamId, experimentId);
    const { agent, status, moving, repetitions, expense } = await describeRun(db, experiment);
    if (moving) throw invalid("The experiment is still running.");

    const series = experiment.series.filter(({ source, pass }) => source !== "human" && !pass?.baselineId);
    const { cases } = await loadArm(db, { ...experiment, series });
    return {
      ...{ name: agent.name, status, repetitions, expense },
      series: series.map(({ definition, pass }) => ({
        name: pass?.evaluatorVersion.evaluator.name ?? definition.name,
        instrument: pass ? instrumentOf(pass.evaluatorVersion) : settingsHash(plainDefinition(definition)),
      })),
      cases: cases.map(({ caseId, contentHash, cells }) => ({ caseId, contentHash, cells })),
    };
  },
});
