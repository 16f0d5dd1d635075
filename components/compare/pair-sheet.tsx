import { useState } from "react";
import type { ComparisonResult } from "@/lib/actions/views";
import type { ArmNames } from "@/lib/core/compare/headline";
import { CaseView } from "../datasets/case-view";
import { AttemptView, useAttempt } from "../experiments/attempt-view";
import { Callout, ErrorCallout } from "../ui/callout";
import { Segmented } from "../ui/segmented";
import { Sheet } from "../ui/sheet";
import { Loading } from "../ui/spinner";
import { Stepper } from "../ui/stepper";
import { SideName, SIDES } from "./sides";

type Row = ComparisonResult["cases"]["rows"][number];

interface Props {
  row: Row;
  names: ArmNames;
  siblings: string[];
  onShow(caseId: string | null): void;
}

export function PairSheet({ row, names, siblings, onShow }: Props) {
  return (
    <Sheet
      wide
      title={row.caseId}
      tools={<Stepper noun="case" current={row.caseId} among={siblings} onStep={onShow} />}
      onClose={() => onShow(null)}
    >
      <Pair key={row.caseId} row={row} names={names} />
    </Sheet>
  );
}

/** One case, with both attempts whole and side by side. */
function Pair({ row, names }: { row: Row; names: ArmNames }) {
  const [repetition, setRepetition] = useState(row.repetition);
  const attempts = {
    baseline: useAttempt(row.baseline?.attemptIds[repetition]),
    candidate: useAttempt(row.candidate?.attemptIds[repetition]),
  };

  const repetitions = Math.max(...SIDES.map((side) => row[side]?.attemptIds.length ?? 0));
  const sharedCase =
    row.change === "unmatched" ? undefined : (attempts.candidate.data ?? attempts.baseline.data)?.case;

  return (
    <>
      {sharedCase && <CaseView {...sharedCase} />}
      {repetitions > 1 && (
        <div className="flex items-center gap-3 text-muted">
          Repetition
          <Segmented
            label="Repetition"
            value={String(repetition)}
            options={Array.from({ length: repetitions }, (_, index) => ({
              value: String(index),
              label: String(index + 1),
            }))}
            onChange={(value) => setRepetition(Number(value))}
          />
        </div>
      )}
      <div className="grid grid-cols-1 gap-6 md:grid-cols-2">
        {SIDES.map((side) => {
          const { data, error, isLoading } = attempts[side];
          return (
            <section key={side} aria-label={names[side]} className="grid grid-cols-1 content-start gap-4">
              <h3 className="border-b pb-2 font-semibold">
                <SideName side={side}>{names[side]}</SideName>
              </h3>
              {isLoading ? <Loading /> : !data && !error && <Callout>It has no such attempt.</Callout>}
              <ErrorCallout error={error} />
              {data && !sharedCase && <CaseView {...data.case} />}
              {data && <AttemptView key={data.id} attempt={data} />}
            </section>
          );
        })}
      </div>
    </>
  );
}
