"use client";

import { FlaskConical, GitCompareArrows, Pencil, Rocket } from "lucide-react";
import { LaunchLink } from "@/components/launching/launch-link";
import { AutoRefresh } from "@/components/running/auto-refresh";
import { UpdateGradingButton } from "@/components/scores/update-grading-button";
import { publishSnapshotAction } from "@/lib/actions/agents";
import type { ReleaseView } from "@/lib/actions/views";
import { judgeWarning } from "@/lib/core/evaluator/judge-check";
import type { CheckCode } from "@/lib/core/gate/check";
import { formatFigure, formatPercent } from "@/lib/core/values/format";
import { listOf, plural } from "@/lib/core/values/text";
import { useAction } from "../data/use-action";
import { useRequestKey } from "../data/use-request-key";
import { describeInterval } from "../experiments/wording";
import { useCan, usePaths } from "../shell/viewer";
import { Badge } from "../ui/badge";
import { ButtonLink } from "../ui/button";
import { Callout } from "../ui/callout";
import { Card } from "../ui/card";
import { cn } from "../ui/cn";
import { LabelledTextarea } from "../ui/labelled";
import { PromptButton } from "../ui/prompt-button";
import { RowLink, Table } from "../ui/table";
import { Time } from "../ui/time";
import { TONE_FILL, TONE_TEXT } from "../ui/tone";
import { GateChecks, OUTCOME_LOOKS } from "./gate-checks";

interface Props {
  agentId: string;
  number: number;
  release: ReleaseView;
}

function PublishButton({ agentId, number, release: { snapshotId, outcome, publishVersion } }: Props) {
  const publish = useRequestKey("publish", useAction(publishSnapshotAction));
  const isOverride = outcome !== "holds";
  if (!useCan(isOverride ? "gate.manage" : "deployment.manage")) return null;

  return (
    <PromptButton
      label={isOverride ? "Publish anyway" : "Publish"}
      button={{ variant: isOverride ? "ghost" : "primary", icon: <Rocket /> }}
      title={`Publish snapshot #${number}?`}
      confirm={isOverride ? "Override and publish" : "Publish"}
      version={publishVersion}
      onSubmit={({ overrideReason }, basedOn) => publish({ agentId, snapshotId, overrideReason, basedOn })}
    >
      <p>It becomes the live deployment, which later releases are measured against.</p>
      {isOverride && (
        <LabelledTextarea
          label="Why override the gate?"
          hint="This goes in the audit log, with the checks that do not hold."
          name="overrideReason"
          required
        />
      )}
    </PromptButton>
  );
}

function EvidenceTable({ release: { gate, evidence } }: Pick<Props, "release">) {
  const paths = usePaths();
  if (!gate || evidence.length === 0) return null;
  const isShared = evidence.filter(({ countsFor }) => countsFor.length > 0).length > 1;

  return (
    <Table
      label="Evidence"
      rows={evidence}
      keyOf={({ experimentId }) => experimentId}
      columns={[
        {
          title: "Experiments with this content",
          kind: "name",
          cell: ({ experimentId, createdAt, countsFor }) => (
            <>
              <RowLink href={paths.item("experiments", experimentId)}>
                <Time value={createdAt} />
              </RowLink>{" "}
              {countsFor.length > 0 && (
                <Badge tone="accent">{isShared ? `Counts for ${listOf(countsFor)}` : "Counts"}</Badge>
              )}
            </>
          ),
        },
        {
          title: gate.series.name,
          width: 12,
          cell: ({ figure, interval, truncated }) => (
            <>
              {formatFigure(figure, gate.definition)}{" "}
              <span className="text-muted">
                {figure !== null && describeInterval(interval, gate.definition)}
              </span>
              {truncated > 0 && (
                <p className="text-xs text-muted">{plural(truncated, "answer")} cut off by the token limit</p>
              )}
            </>
          ),
        },
        { title: "Cases scored", width: 7, cell: ({ covered }) => formatPercent(covered) },
      ]}
    />
  );
}

/** Whether a snapshot may be published, and on what evidence. */
export function ReleaseCard(props: Props) {
  const paths = usePaths();
  const { snapshotId, gate, outcome, checks, evidence, liveSnapshotId, liveExperimentId } = props.release;
  const { awaitedExperimentId, otherEvaluatorIds } = props.release;
  const has = (code: CheckCode) => checks.some((check) => check.code === code);
  const isLive = liveSnapshotId === snapshotId;
  const { tone, Icon } = OUTCOME_LOOKS[outcome];
  const failing = checks.find((check) => check.outcome === "fails")?.score ?? "";
  // The comparison to open is the one that shows why the gate fails.
  const counted =
    evidence.find(({ countsFor, figure }) => countsFor.includes(failing) && figure !== null) ??
    evidence.find(({ counts }) => counts);
  const doubt = judgeWarning(props.release.judgeCheck);
  const states = {
    holds: gate ? "is ready to publish" : "has no gate to pass",
    fails: "fails the gate",
    undecided: has("app_version") ? "needs a version" : "needs more evidence",
  };
  const { evaluatorId, evaluatorVersion } = gate?.series ?? {};

  const draft = gate && {
    datasetId: gate.datasetId,
    ...(gate.notWorse && liveSnapshotId && !isLive
      ? { baselineId: liveSnapshotId, candidateIds: [snapshotId] }
      : { baselineId: snapshotId, candidateIds: [] }),
    ...(evaluatorId &&
      evaluatorVersion && {
        evaluatorIds: [evaluatorId, ...otherEvaluatorIds],
        evaluatorVersions: { [evaluatorId]: evaluatorVersion },
      }),
  };

  return (
    <Card className="divide-y">
      <div className="grid grid-cols-1 gap-4 p-4 sm:p-5">
        <h2 className="flex items-center gap-3 text-xl font-semibold tracking-tight">
          <span
            className={cn(
              "grid size-10 shrink-0 place-items-center rounded-full [&_svg]:size-5",
              TONE_FILL[tone],
              TONE_TEXT[tone],
            )}
          >
            <Icon aria-hidden />
          </span>
          Snapshot #{props.number}{" "}
          {!isLive ? states[outcome] : outcome === "holds" ? "is live" : `is live, but ${states[outcome]}`}
        </h2>
        <GateChecks checks={checks} />
        {has("running") && <AutoRefresh />}
        {doubt && (
          <Callout tone="warn">
            {gate?.series.name} comes from a judge that {doubt.clause}
          </Callout>
        )}
        <div className="flex flex-wrap gap-2 empty:hidden">
          {!isLive && outcome === "holds" && <PublishButton {...props} />}
          <UpdateGradingButton experimentIds={props.release.outdatedExperimentIds} />
          {has("app_version") && (
            <ButtonLink icon={<Pencil />} href={paths.item("agents", props.agentId)}>
              Open the agent
            </ButtonLink>
          )}
          {awaitedExperimentId && (
            <ButtonLink icon={<FlaskConical />} href={paths.item("experiments", awaitedExperimentId)}>
              Open that experiment
            </ButtonLink>
          )}
          {draft && outcome === "undecided" && !has("app_version") && !has("running") && (
            <LaunchLink draft={draft}>Run the experiment</LaunchLink>
          )}
          {counted && liveExperimentId && liveExperimentId !== counted.experimentId && (
            <ButtonLink
              icon={<GitCompareArrows />}
              href={paths.compare([liveExperimentId, counted.experimentId], gate?.key)}
            >
              Compare with live
            </ButtonLink>
          )}
          {!isLive && outcome !== "holds" && <PublishButton {...props} />}
        </div>
      </div>
      <EvidenceTable release={props.release} />
    </Card>
  );
}
