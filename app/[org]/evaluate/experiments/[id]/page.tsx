import { openConsole, type PageProps } from "@/app/_support/open-console";
import { ExperimentView } from "@/components/experiments/experiment-view";
import { LARGE_EXPERIMENT } from "@/lib/core/experiment/status";
import { listBaselines } from "@/lib/services/experiments/list-baselines";
import { listPasses } from "@/lib/services/grading/list-passes";
import { getRun } from "@/lib/services/results/get-run";
import { summarizeExperiment } from "@/lib/services/results/summarize-experiment";

export default async function Experiment({ params }: PageProps<{ id: string }>) {
  const { read, paths } = await openConsole(params);
  const { id: experimentId } = await params;

  // In this order, so that the scores of an experiment that has stopped are its final ones.
  const run = await read(getRun, { experimentId });
  // The page asks for a running one's scores anyway, and need not wait for them to open.
  const isSlow = run.moving && run.progress.generation.total >= LARGE_EXPERIMENT;
  const series = isSlow ? [] : await read(summarizeExperiment, { experimentId });
  const { usual } = await read(listBaselines, { experimentId });

  return (
    <ExperimentView
      run={run}
      series={series}
      passes={await read(listPasses, { experimentId })}
      compareHref={paths.compare(usual.length > 0 ? usual : [experimentId])}
    />
  );
}
