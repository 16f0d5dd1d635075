import { Checkbox } from "@/components/ui/inputs";
import { Time } from "@/components/ui/time";
import type { RequestOutput } from "@/lib/actions/requests";
import { looksOf } from "@/lib/core/compare/early-stop";
import { formatUsd } from "@/lib/core/values/format";
import { formatCount, plural } from "@/lib/core/values/text";
import type { Chosen, LaunchDraft } from "./launch-draft";

const snapshotsOf = ({ baselineId, candidateIds }: LaunchDraft) => [baselineId, ...candidateIds];

export const reuseOf = (draft: LaunchDraft) =>
  snapshotsOf(draft).map((id, index) => draft.reuse[id] ?? index === 0);

export const canStopEarly = ({ candidateIds, evaluatorIds }: LaunchDraft) =>
  candidateIds.length > 0 && evaluatorIds.length > 0;

function nameOf(index: number, count: number): string {
  if (count === 1) return "earlier outputs";
  if (index === 0) return "the baseline's outputs";
  return count > 2 ? `the outputs of candidate ${index}` : "the candidate's outputs";
}

interface Props {
  draft: LaunchDraft;
  summary: RequestOutput<"checkLaunch">;
  onChange(part: Chosen): void;
}

/** The ways in which this launch can cost less. */
export function SavingsFields({ draft, summary: { reuse, caseCount }, onChange }: Props) {
  const [firstLook] = looksOf(caseCount);
  const ids = snapshotsOf(draft);
  const ticked = reuseOf(draft);

  return (
    <div className="grid gap-2.5 empty:hidden">
      {reuse.map(
        ({ attempts, of, savedUsd, oldest }, index) =>
          oldest && (
            <Checkbox
              key={index}
              checked={!!ticked[index]}
              onValue={(isOn) => onChange({ reuse: { ...draft.reuse, [ids[index] ?? ""]: isOn } })}
            >
              <span>
                Reuse {nameOf(index, reuse.length)}
                <span className="block text-xs text-muted">
                  {formatCount(attempts)} of {formatCount(of)}, the oldest from <Time value={oldest} />.
                  {!!savedUsd && ` Saves ${formatUsd(savedUsd)}.`}
                </span>
              </span>
            </Checkbox>
          ),
      )}
      {firstLook && canStopEarly(draft) && (
        <Checkbox checked={draft.stopEarly} onValue={(stopEarly) => onChange({ stopEarly })}>
          <span>
            Stop once it is settled
            <span className="block text-xs text-muted">
              A clear difference may need only {plural(firstLook, "case")}.
            </span>
          </span>
        </Checkbox>
      )}
    </div>
  );
}
