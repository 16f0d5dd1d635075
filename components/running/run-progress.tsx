import type { ExperimentRun } from "@/lib/actions/views";
import { formatCount } from "@/lib/core/values/text";

interface StageProps {
  label: string;
  total: number;
  done: number;
  faulty: number;
  faultName: string;
}

function Stage({ label, total, done, faulty, faultName }: StageProps) {
  const width = (count: number) => ({ width: `${(100 * count) / Math.max(1, total)}%` });
  return (
    <div className="grid flex-1 basis-48 gap-1.5">
      <div className="flex justify-between gap-3">
        <span className="font-medium">{label}</span>
        <span className="text-muted">
          {formatCount(done + faulty)} of {formatCount(total)}
          {faulty > 0 && (
            <span className="text-warn">
              {" "}
              · {formatCount(faulty)} {faultName}
            </span>
          )}
        </span>
      </div>
      <div
        role="progressbar"
        aria-label={label}
        aria-valuemax={total}
        aria-valuenow={done + faulty}
        className="flex h-1.5 overflow-hidden rounded-full bg-line"
      >
        <div className="bg-accent transition-[width] duration-700 ease-linear" style={width(done)} />
        <div className="bg-warn transition-[width] duration-700 ease-linear" style={width(faulty)} />
      </div>
    </div>
  );
}

export function RunProgress({ progress: { generation, grading } }: ExperimentRun) {
  return (
    <div className="flex flex-wrap gap-x-8 gap-y-3">
      <Stage
        label="Generation"
        total={generation.total}
        done={generation.succeeded}
        faulty={generation.failed + generation.indeterminate}
        faultName="failed"
      />
      {grading.total > 0 && (
        <Stage
          label="Grading"
          total={grading.total}
          done={grading.graded + grading.skipped}
          faulty={grading.errored}
          faultName="errored"
        />
      )}
    </div>
  );
}
