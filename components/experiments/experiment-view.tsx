"use client";

import { GitCompareArrows, UserCheck } from "lucide-react";
import { AttemptsList } from "@/components/attempts/attempts-list";
import { CiSnippet } from "@/components/launching/ci-snippet";
import { RunControls, RunRest } from "@/components/running/run-controls";
import { RunNotices } from "@/components/running/run-notices";
import { RunProgress } from "@/components/running/run-progress";
import { StatusBadge } from "@/components/running/status-badge";
import { useLiveRun } from "@/components/running/use-live-run";
import { GradeButton } from "@/components/scores/grade-dialog";
import { PassList } from "@/components/scores/pass-list";
import { ReliabilityTable } from "@/components/scores/reliability-table";
import { SeriesSummaries } from "@/components/scores/series-summaries";
import { TextLink } from "@/components/ui/link";
import type { RequestOutput } from "@/lib/actions/requests";
import type { DecisionRow, ExperimentRun, PassRow } from "@/lib/actions/views";
import { TOOL_POLICIES } from "@/lib/core/agent/tool";
import { describeStop } from "@/lib/core/compare/early-stop";
import { isFinished } from "@/lib/core/experiment/status";
import { plural } from "@/lib/core/values/text";
import { useRequestQuery } from "../data/use-request";
import { DecisionList } from "../decisions/decision-list";
import { ArchiveButton } from "../shell/archive-button";
import { ItemBadges } from "../shell/item-badges";
import { Allowed, usePaths } from "../shell/viewer";
import { Badge } from "../ui/badge";
import { ButtonLink } from "../ui/button";
import { Callout } from "../ui/callout";
import { Card, ListPanel } from "../ui/card";
import { Facts } from "../ui/facts";
import { PageHeader } from "../ui/page-header";
import { Time } from "../ui/time";
import { ExportResults } from "./export-results";
import { PinButton } from "./pin-button";
import {
  agentLabel,
  describeCost,
  describeLatency,
  describeReused,
  describeTokens,
  describeTruncated,
} from "./wording";

interface Props {
  run: ExperimentRun;
  series: RequestOutput<"summarizeExperiment">;
  passes: PassRow[];
  decisions: DecisionRow[];
  compareHref: string;
}

export function ExperimentView({ compareHref, passes, decisions, ...fromServer }: Props) {
  const paths = usePaths();
  const { run, error } = useLiveRun(fromServer.run);
  const { data: series = fromServer.series } = useRequestQuery(
    "summarizeExperiment",
    run.moving ? { experimentId: run.id } : null,
    { refetchInterval: 2000 },
  );

  const { agent, dataset } = run;
  const generation = run.spend.find(({ purpose }) => purpose === "generation");
  const reliable = series
    .flatMap(({ reliability, definition }) =>
      reliability ? [{ ...reliability, label: definition.name }] : [],
    )
    .slice(0, 1);
  const isUnfinished = ["queued", "running", "waiting", "paused", "cancelled"].includes(run.status);

  return (
    <>
      <PageHeader
        parent={{ label: "Experiments", href: paths.list("experiments") }}
        title={run.name === dataset.name ? agentLabel(agent) : `${run.name}: ${agentLabel(agent)}`}
        badges={
          <>
            <StatusBadge status={run.status} />
            {run.isPinned && <Badge tone="accent">Baseline</Badge>}
            <ItemBadges item={run} />
          </>
        }
        description={
          <>
            <TextLink href={`${paths.item("agents", agent.id)}?snapshot=${agent.snapshotNumber}`}>
              Snapshot #{agent.snapshotNumber}
            </TextLink>{" "}
            on{" "}
            <TextLink href={`${paths.item("datasets", dataset.id)}?version=${dataset.version}`}>
              {dataset.name}, version {dataset.version}
            </TextLink>{" "}
            {run.slice && `· slice ${run.slice.name}, version ${run.slice.version} `}·{" "}
            {plural(run.caseCount, "case")} · {plural(run.repetitions, "repetition")} ·{" "}
            <Time value={run.createdAt} />
          </>
        }
      >
        {!run.moving && (
          <Allowed to="evaluation.manage">
            {isFinished(run.status) && <PinButton run={run} />}
            <ArchiveButton noun="experiment" item={run} />
          </Allowed>
        )}
        <RunControls run={run} />
        {!run.moving && <ExportResults experimentId={run.id} />}
        {isFinished(run.status) && (
          <Allowed to="evaluation.execute">
            <CiSnippet run={run} />
          </Allowed>
        )}
        {isFinished(run.status) && <GradeButton experimentId={run.id} />}
        {isFinished(run.status) && (
          <Allowed to="review.manage">
            <ButtonLink icon={<UserCheck />} href={`${paths.create("reviews")}?experiment=${run.id}`}>
              Review
            </ButtonLink>
          </Allowed>
        )}
        <ButtonLink variant="primary" icon={<GitCompareArrows />} href={compareHref}>
          Compare
        </ButtonLink>
      </PageHeader>

      <RunNotices run={run} error={error} />
      {run.stoppedEarly && (
        <Callout action={<RunRest run={run} />}>
          {describeStop(run.stoppedEarly, run.retryCount === 0)} It is a baseline, or evidence for a release,
          only on those.
        </Callout>
      )}

      <Card className="divide-y *:px-4 *:py-3">
        {isUnfinished && <RunProgress {...run} />}
        <SeriesSummaries series={series} />
        {reliable.length > 0 && <ReliabilityTable rows={reliable} />}
        <Facts
          items={{
            Latency: describeLatency(run),
            "Cut off": describeTruncated(run),
            Tokens: generation && describeTokens(generation),
            "Agent cost": describeCost(run, "generation"),
            "Simulated user's cost": describeCost(run, "simulation"),
            "Judge cost": describeCost(run, "grading"),
            Reused: describeReused(run),
            "Tool policy": run.toolPolicy && TOOL_POLICIES[run.toolPolicy],
          }}
        />
      </Card>

      <PassList passes={passes} experimentId={run.id} />
      {decisions.length > 0 && (
        <ListPanel title="Decisions">
          <DecisionList decisions={decisions} paths={paths} />
        </ListPanel>
      )}
      <AttemptsList run={run} series={series} />
    </>
  );
}
