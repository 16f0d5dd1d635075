"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { listOf, plural } from "@/lib/core/values/text";
import { usePaths } from "../../shell/viewer";
import { Button, ButtonLink } from "../../ui/button";
import { Callout } from "../../ui/callout";
import { isWaiting, updateSave, useOutbox, type Save } from "./outbox";

/** A notice for each label that has failed to reach the server. */
export function OutboxNotices({ inSheet = false }: { inSheet?: boolean }) {
  const failed = useOutbox().filter(({ problem }) => problem);
  // Where a scenario's status line is shown, it already counts the labels that are only waiting.
  const hasStatusLine = usePathname().endsWith("/annotate") || inSheet;
  const openId = useSearchParams().get("scenario");
  if (failed.length === 0) return null;

  const waiting = failed.filter(isWaiting);
  const signedOut = waiting.find(({ problem }) => problem?.code === "authentication_failed");
  // The open scenario's form shows its own clash.
  const refused = failed.filter((save) => !isWaiting(save) && !(isClash(save) && save.scenarioId === openId));
  const reasons = new Set(refused.map(reasonOf));

  return (
    <div className="sticky top-0 z-10 grid grid-cols-1 gap-2 rounded-md bg-surface empty:hidden">
      {waiting.length > 0 && (signedOut || !hasStatusLine) && (
        <Callout
          tone="warn"
          action={
            signedOut && (
              <ButtonLink href="/login" target="_blank">
                Sign in
              </ButtonLink>
            )
          }
        >
          <strong className="font-medium">{plural(waiting.length, "label")} not saved yet.</strong>{" "}
          {signedOut?.problem?.message ?? "Assay cannot be reached."} This device keeps trying.
        </Callout>
      )}
      {[...reasons].map((reason) => (
        <Refusal key={reason} saves={refused.filter((save) => reasonOf(save) === reason)} />
      ))}
    </div>
  );
}

const isClash = ({ problem }: Save) => problem?.code === "revision_conflict";

const reasonOf = ({ reviewId, problem }: Save) => `${reviewId} ${problem?.message}`;

/** A notice for the saves of one review that were refused for the same reason. */
function Refusal({ saves }: { saves: Save[] }) {
  const paths = usePaths();
  const [first] = saves;
  if (!first) return null;

  const tab = first.kind === "rating" ? "scenarios" : "disagreements";
  const action = isClash(first) ? (
    <ButtonLink href={`${paths.review(first.reviewId, tab)}?scenario=${first.scenarioId}`}>
      Compare
    </ButtonLink>
  ) : (
    <div className="flex gap-2">
      <Button onClick={() => saves.forEach((save) => updateSave(save, { ...save, problem: undefined }))}>
        Save again
      </Button>
      <Button variant="ghost" onClick={() => saves.forEach((save) => updateSave(save, null))}>
        Keep as a draft
      </Button>
    </div>
  );

  return (
    <Callout tone="bad" action={action}>
      <strong className="font-medium">
        Couldn&apos;t save {saves.length === 1 ? "scenario" : "scenarios"}{" "}
        {listOf(saves.map(({ number }) => String(number)))}.
      </strong>{" "}
      {first.problem?.message} Your answers are kept.
    </Callout>
  );
}
