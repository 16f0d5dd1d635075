import { usePaths } from "@/components/shell/viewer";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import type { ExperimentRun } from "@/lib/actions/views";
import { EXPERIMENTS_AT_ONCE } from "@/lib/core/experiment/status";
import { CAP_NAMES } from "@/lib/core/spend/spend";
import { plural } from "@/lib/core/values/text";

/** Why an experiment is not going as it should. */
export function RunNotices({ run, error }: { run: ExperimentRun; error: Error | null }) {
  const paths = usePaths();
  const { indeterminate } = run.progress.generation;
  return (
    <>
      {error && <Callout tone="warn">{error.message}</Callout>}
      {run.pausedReason && (
        <Callout tone="warn">
          <strong className="font-medium">Paused.</strong> {run.pausedReason} No result is lost.
        </Callout>
      )}
      {run.heldBy && (
        <Callout tone="warn" action={<ButtonLink href={paths.list("usage")}>Open Usage</ButtonLink>}>
          <strong className="font-medium">The team&apos;s {CAP_NAMES[run.heldBy]} is used up.</strong>{" "}
          {run.heldBy === "judge" ? "Grading" : "The work"} goes on by itself when an admin raises it, or when
          the month ends.
        </Callout>
      )}
      {run.isStalled && (
        <Callout tone="warn">
          <strong className="font-medium">No worker has taken this up.</strong> Each runs{" "}
          {EXPERIMENTS_AT_ONCE} experiments at a time, so it starts when one of those ends. If none is
          running, check the server&apos;s log.
        </Callout>
      )}
      {run.errorCode === "starter_unauthorized" && (
        <Callout tone="warn">
          <strong className="font-medium">Whoever started this may no longer run experiments.</strong> Retry
          failed goes on in your name.
        </Callout>
      )}
      {run.waitingUntil && (
        <Callout>
          The provider is limiting requests. Assay waits as long as it asks, then goes on more slowly.
        </Callout>
      )}
      {run.status === "cancelled" && run.moving && (
        <Callout>Nothing more will start. The calls in flight are finishing.</Callout>
      )}
      {indeterminate > 0 && (
        <Callout tone="warn">
          Assay stopped with {plural(indeterminate, "call")} in flight. They may have been paid for, so only
          Retry failed sends them again.
        </Callout>
      )}
    </>
  );
}
