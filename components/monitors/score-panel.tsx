"use client";

import type { MonitorReport } from "@/lib/actions/views";
import { formatNumber, formatRange } from "@/lib/core/values/format";
import { formatCount, plural } from "@/lib/core/values/text";
import { CheckBadge } from "../evaluators/check-badge";
import { SendSampleButton } from "../evaluators/send-sample-button";
import { Allowed, usePaths } from "../shell/viewer";
import { Badge } from "../ui/badge";
import { Callout } from "../ui/callout";
import { Panel } from "../ui/card";
import { Facts } from "../ui/facts";
import { TextLink } from "../ui/link";
import { Time } from "../ui/time";
import { ScoreChart } from "./score-chart";
import { useTraceLinks } from "./use-trace-links";
import { formatRate, formatShare } from "./wording";

const CALIBRATION_SAMPLE = 50;

interface Props {
  report: MonitorReport;
  score: MonitorReport["scores"][number];
}

export function ScorePanel({ report, score }: Props) {
  const paths = usePaths();
  const links = useTraceLinks(report);
  const { seriesId, name, evaluatorId, evaluatorVersion, latestVersion, isRetired, isJudge } = score;
  const { figure, interval, mean, floor, graded, failed, errored, waiting, skipped, units } = score;
  const linked = (count: number, outcome: "fail" | "graded" | "errored") =>
    count > 0 ? <TextLink href={links.scored(seriesId, outcome)}>{formatCount(count)}</TextLink> : "0";

  const version = (
    <>
      <TextLink href={paths.evaluator(evaluatorId, undefined, evaluatorVersion)}>
        Version {evaluatorVersion}
      </TextLink>
      {!isRetired &&
        latestVersion > evaluatorVersion &&
        `. Version ${latestVersion} can be chosen under Settings.`}
    </>
  );

  return (
    <Panel
      title={isRetired ? `${name}, version ${evaluatorVersion}` : name}
      hint={version}
      action={isRetired ? <Badge>No longer in use</Badge> : <CheckBadge judgeCheck={score.judgeCheck} />}
    >
      <Facts
        items={{
          "Pass rate": formatRate(figure),
          "95% interval": interval && formatRange(interval),
          Floor: floor === null ? null : formatShare(floor),
          [units < graded ? "Mean of traces" : "Mean"]:
            score.definition.type === "decimal" && mean !== null && formatNumber(mean),
          Failed: linked(failed, "fail"),
          Graded: linked(graded, "graded"),
          "Rate counts": units < graded && plural(units, "session"),
          Errored: linked(errored, "errored"),
          Waiting: formatCount(waiting),
          Skipped: skipped > 0 && formatCount(skipped),
        }}
      />
      {score.corrected && <Corrected {...score.corrected} />}
      {score.latestError && (
        <p className="line-clamp-3 wrap-anywhere text-muted">The latest error: {score.latestError}</p>
      )}
      {graded > 0 && <ScoreChart report={report} score={score} />}
      {isJudge && graded > 0 && (
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2 border-t pt-4 text-muted">
          <p className="flex-1 basis-64">
            Its{" "}
            <TextLink href={paths.evaluator(evaluatorId, "calibration", evaluatorVersion)}>
              Calibration tab
            </TextLink>{" "}
            shows how far this judge agrees with people. Their labels on a random sample also correct its
            rate.
          </p>
          <Allowed to="review.manage">
            <SendSampleButton passId={score.passId} size={CALIBRATION_SAMPLE} className="text-ink" />
          </Allowed>
        </div>
      )}
    </Panel>
  );
}

function Corrected({
  figure,
  interval,
  judge,
  labelled,
  reviewId,
  until,
}: NonNullable<Props["score"]["corrected"]>) {
  const paths = usePaths();
  const [low, high] = interval;
  const fault = judge > high ? "lenient" : judge < low && "strict";

  return (
    <Callout tone={fault ? "warn" : "neutral"}>
      The judge says {formatRate(judge)}
      {fault ? `, but it is too ${fault}: checked` : ". Checked"} against{" "}
      <TextLink href={paths.review(reviewId)}>{plural(labelled, "trace")} that people labelled</TextLink>, the
      pass rate is <strong className="font-semibold">{formatRate(figure)}</strong> ({formatRange(interval)}).
      Both figures leave out traffic after that sample, which was drawn <Time value={until} />.
    </Callout>
  );
}
