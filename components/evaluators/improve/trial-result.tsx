import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { toast } from "sonner";
import { saveJudgeTrialAction } from "@/lib/actions/evaluators";
import type { RequestOutput } from "@/lib/actions/requests";
import { booleanDefinition } from "@/lib/core/score/scores";
import { formatPercent, formatSignedDelta } from "@/lib/core/values/format";
import { formatCount, plural } from "@/lib/core/values/text";
import { useActionButton } from "../../data/use-action";
import { usePaths } from "../../shell/viewer";
import { Button } from "../../ui/button";
import { Callout } from "../../ui/callout";
import { Disclosure } from "../../ui/disclosure";
import { Meter } from "../../ui/meter";
import { JudgedList } from "../disagreements";
import type { Judge } from "./use-revision";

type Trial = NonNullable<RequestOutput<"getJudgeTrial">["trial"]>;

const HEADLINES = {
  better: "The change agrees better with people",
  worse: "The change agrees worse with people",
  unclear: "No clear difference from this version",
  incomplete: "It cannot be told whether the change is better",
};

function describeHeldOut({ estimate, pairedCases }: NonNullable<Trial["revision"]>["heldOut"]): string {
  if (!estimate)
    return "No held-out output has a verdict from both. Undo your changes and try the version as it is first.";
  const range = estimate.interval
    .map((value) => formatSignedDelta(value, booleanDefinition("Agreement")))
    .join(" to ");
  return `On ${plural(pairedCases, "held-out case")}, agreement goes from ${formatPercent(estimate.baseline)} to ${formatPercent(estimate.candidate)} (${range}).`;
}

export function TrialResult({ trial, judge, onSaved }: { trial: Trial; judge: Judge; onSaved(): void }) {
  const { id: trialId, done, size, isRunning, errors, error, revision } = trial;
  const router = useRouter();
  const paths = usePaths();
  const save = useActionButton(saveJudgeTrialAction, ({ version }) => {
    onSaved();
    toast(`Saved as version ${version}`);
    router.push(paths.evaluator(judge.evaluatorId, "calibration", version));
  });

  // A trial of the version as it is changes the agreement above.
  const checksVersion = !isRunning && !revision;
  useEffect(() => {
    if (checksVersion) router.refresh();
  }, [checksVersion, trialId, router]);

  if (isRunning)
    return (
      <div role="status" className="flex items-center gap-3 text-muted">
        <Meter value={done} of={size} className="w-40" /> {formatCount(done)} of {formatCount(size)} graded
      </div>
    );

  const faults = (
    <>
      {done < size && (
        <Callout tone="warn">
          The last trial was cut short after {formatCount(done)} of {formatCount(size)}.
        </Callout>
      )}
      {errors > 0 && (
        <Callout tone="warn">
          The last trial had {plural(errors, "grading error")}. {error}
        </Callout>
      )}
    </>
  );
  if (!revision) return faults;

  const { heldOut, fixed, broke } = revision;
  return (
    <section aria-label="Last trial" className="grid grid-cols-1 gap-3 border-t pt-4">
      <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
        <div className="flex-1 basis-64">
          <h3 className="text-base font-semibold">{HEADLINES[heldOut.verdict]}</h3>
          <p className="text-muted">{describeHeldOut(heldOut)}</p>
        </div>
        <Button busy={save.isPending} onClick={() => save.mutate({ trialId })}>
          Save what was tried
        </Button>
      </div>
      {faults}
      {Object.entries({ Fixed: fixed, Broke: broke }).map(([verb, { total, rows }]) =>
        total === 0 ? (
          <p key={verb} className="pl-5 text-muted">
            {verb} none in the working half
          </p>
        ) : (
          <Disclosure
            key={verb}
            title={`${verb} ${formatCount(total)} in the working half`}
            open={verb === "Broke"}
          >
            <JudgedList label={verb} rows={rows} />
          </Disclosure>
        ),
      )}
    </section>
  );
}
