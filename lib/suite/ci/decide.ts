import type { Arm } from "@/lib/core/compare/arm";
import { withPasses } from "@/lib/core/compare/selection";
import { CI_ADVICE } from "@/lib/core/gate/advice";
import type { GateCheck } from "@/lib/core/gate/check";
import { decideGate } from "@/lib/core/gate/decide-gate";
import { narrowedTo, seriesIn } from "@/lib/core/gate/evidence";
import type { EvidenceRecord } from "@/lib/core/suite/upload";
import type { Api } from "../api/client";
import type { Job } from "./plan-job";

async function fetchArm(api: Api, experimentId: string): Promise<Arm> {
  const { series, cases } = await api.get<EvidenceRecord>(`/evaluation/experiments/${experimentId}/evidence`);
  const infos = series.map(({ sourceKind, evaluator, ...info }) => ({
    ...info,
    source: sourceKind,
    evaluator: evaluator ?? undefined,
    isPairwise: false,
  }));
  return withPasses({ series: infos, cases }, []);
}

export async function decide(api: Api, job: Job, experimentId: string): Promise<GateCheck[]> {
  const own = await fetchArm(api, experimentId);
  const whole = job.baseline && (await fetchArm(api, job.baseline.id));
  const baseline =
    whole && job.isSlice
      ? narrowedTo(
          whole,
          own.cases.map(({ caseId }) => caseId),
        )
      : whole;
  const series = seriesIn(own);

  const evidence = {
    candidate: { name: "This run", series },
    baseline: baseline && { name: "The baseline", series: seriesIn(baseline) },
    primaryId: series.find(({ name }) => name === job.primaryName)?.id,
  };
  return decideGate(evidence, job.rules, CI_ADVICE).checks;
}
