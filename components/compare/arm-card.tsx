"use client";

import Link from "next/link";
import type { ExperimentRun } from "@/lib/actions/views";
import type { ComparedSeries } from "@/lib/core/compare/compare-arms";
import { RunControls } from "../experiments/run-controls";
import { RunNotices, RunProgress } from "../experiments/run-progress";
import { StatusBadge } from "../experiments/status-badge";
import { useLiveRun } from "../experiments/use-live-run";
import { describeCost, describeCoverage, describeLatency } from "../experiments/wording";
import { usePaths } from "../shell/viewer";
import { Facts } from "../ui/facts";
import { SideName, type Side } from "./sides";

interface Props {
  side: Side;
  name: string;
  run: ExperimentRun;
  /** Once there is a result. */
  primary?: ComparedSeries;
}

export function ArmCard({ side, name, primary, ...fromServer }: Props) {
  const { run, error } = useLiveRun(fromServer.run);

  return (
    <section
      aria-label={side === "baseline" ? "Baseline" : "Candidate"}
      className="grid min-w-0 grid-cols-1 content-start gap-3 rounded-lg border bg-surface px-4 py-3 sm:px-5"
    >
      <header className="flex items-center justify-between gap-3">
        <Link
          href={usePaths().item("experiments", run.id)}
          className="flex min-h-6 min-w-0 items-center gap-2 font-medium hover:underline"
        >
          <SideName side={side}>{name}</SideName>
          <span className="font-normal text-muted">{side}</span>
        </Link>
        <StatusBadge status={run.status} />
      </header>
      {(!primary || run.moving) && <RunProgress {...run} />}
      <Facts
        items={{
          [`Coverage of ${primary?.definition.name}`]: primary && describeCoverage(primary.coverage[side]),
          Latency: describeLatency(run),
          "Agent cost": describeCost(run, "generation"),
          "Judge cost": describeCost(run, "grading"),
        }}
      />
      <RunNotices run={run} error={error} />
      <RunControls run={run} />
    </section>
  );
}
