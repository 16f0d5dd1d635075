"use client";

import type { MonitorReport } from "@/lib/actions/views";
import { PERIODS } from "@/lib/core/monitor/schema";
import { clip, listOf, plural } from "@/lib/core/values/text";
import { ButtonLink } from "../ui/button";
import { Card } from "../ui/card";
import { ParamSelect } from "../ui/param-select";
import { useTimeFormat } from "../ui/time";
import { useTraceLinks } from "./use-trace-links";
import { formatRate, formatShare } from "./wording";

const PERIOD_OPTIONS = Object.entries(PERIODS).map(([id, { label }]) => ({ id, name: `Last ${label}` }));

type Score = MonitorReport["scores"][number];

const NAMED_VERSIONS = 3;

const joined = (sentences: string[]) => sentences.filter(Boolean).join(" ");

/** A fall, and the fix for it, show between the app's last few versions. */
function describeVersions({ name, seriesId }: Score, versions: MonitorReport["versions"]): string {
  const rates = versions.flatMap(({ version, scores }) => {
    const figure = scores[seriesId]?.figure ?? null;
    return version === null || figure === null ? [] : `${formatRate(figure)} in ${clip(version, 40)}`;
  });
  return rates.length > 1 ? `By version, ${name} passed ${listOf(rates.slice(0, NAMED_VERSIONS))}.` : "";
}

function sentencesOf(
  { scores: all, last, traffic, paused, versions }: MonitorReport,
  when: (time: Date) => string,
) {
  const period = `the last ${PERIODS[last].label}`;
  const scores = all.filter(({ isRetired }) => !isRetired);
  const graded = scores.filter((score) => score.graded > 0);
  const rates = listOf(graded.map(({ name, figure }) => `${name} passed ${formatRate(figure)}`));
  const overall = graded.length > 0 ? `Over ${period}, ${rates}.` : "";

  const byVersion = graded.map((score) => describeVersions(score, versions));

  const below = scores.flatMap(({ name, floor, belowSince }) =>
    floor !== null && belowSince
      ? `${name} has been clearly below its floor of ${formatShare(floor)} since ${when(belowSince)}.`
      : [],
  );
  if (below.length > 0) return { lead: below.join(" "), more: joined([overall, ...byVersion]) };

  if (graded.length === 0) {
    const hasTried = scores.some(({ errored }) => errored > 0);
    if (hasTried) return { lead: `Every grading in ${period} ended in an error.`, more: "" };
    return {
      lead:
        traffic.traces > 0 ? `No trace of ${period} has been graded yet.` : "No matching trace has come yet.",
      more: paused
        ? ""
        : "New traces are graded a few seconds after they arrive. Look back to grade earlier ones.",
    };
  }
  return { lead: overall, more: joined([...graded.map(describeStanding), ...byVersion]) };
}

function describeStanding({ name, floor, figure, interval, graded, errored }: Score): string {
  if (errored > graded / 10)
    return `${name} had ${plural(errored, "grading error")}, which its rate leaves out.`;
  if (floor === null || figure === null) return "";
  const itsFloor = `its floor of ${formatShare(floor)}`;
  if (figure < floor) return `${name} is under ${itsFloor} over this period, and has no alert at present.`;
  return interval && interval[0] > floor
    ? `${name} is above ${itsFloor}.`
    : `${name} may be on either side of ${itsFloor}.`;
}

/** The answer in a sentence or two, and the way to the traces that fail. */
export function MonitorSummary({ report }: { report: MonitorReport }) {
  const format = useTimeFormat();
  const links = useTraceLinks(report);
  const { lead, more } = sentencesOf(report, (time) => format(time, { year: undefined }));
  const worst = report.scores.find(({ belowSince, failed }) => belowSince && failed > 0);

  return (
    <Card
      role="region"
      aria-label="Summary"
      className="flex flex-wrap items-start gap-x-6 gap-y-3 p-4 sm:p-5"
    >
      <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
        <p className="text-base font-semibold">{lead}</p>
        <p className="mt-0.5 text-muted empty:hidden">{more}</p>
      </div>
      <div className="flex flex-wrap gap-2">
        {worst && (
          <ButtonLink variant="primary" href={links.scored(worst.seriesId, "fail")}>
            Read the failing traces
          </ButtonLink>
        )}
        <ParamSelect param="last" label="Period" value={report.last} options={PERIOD_OPTIONS} />
      </div>
    </Card>
  );
}
