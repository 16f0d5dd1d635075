import { CircleCheck, CircleHelp, CircleX } from "lucide-react";
import type { GateCheck } from "@/lib/core/gate/check";
import { cn } from "../ui/cn";
import { TONE_TEXT } from "../ui/tone";

export const OUTCOME_LOOKS = {
  holds: { label: "Holds", tone: "good", Icon: CircleCheck },
  fails: { label: "Fails", tone: "bad", Icon: CircleX },
  undecided: { label: "Undecided", tone: "warn", Icon: CircleHelp },
} as const;

export function GateChecks({ checks }: { checks: Pick<GateCheck, "outcome" | "sentence">[] }) {
  return (
    <ul aria-label="Checks" className="grid grid-cols-1 gap-2 empty:hidden">
      {checks.map(({ outcome, sentence }) => {
        const { label, tone, Icon } = OUTCOME_LOOKS[outcome];
        return (
          <li key={sentence} className="flex gap-2 wrap-anywhere">
            <Icon role="img" aria-label={label} className={cn("mt-0.5", TONE_TEXT[tone])} />
            {sentence}
          </li>
        );
      })}
    </ul>
  );
}
