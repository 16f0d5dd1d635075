"use client";

import { useIsMutating } from "@tanstack/react-query";
import { useAtom, useAtomValue } from "jotai";
import { Check } from "lucide-react";
import { useEffect } from "react";
import { AppError } from "@/lib/core/errors";
import { usePaths } from "../../shell/viewer";
import { Button, ButtonLink } from "../../ui/button";
import { Callout } from "../../ui/callout";
import { Spinner } from "../../ui/spinner";
import { failedSavesAtom, lastSavedAtom, SAVE_KEY, useSave } from "./use-save";

export function SaveStatus() {
  const isSaving = useIsMutating({ mutationKey: SAVE_KEY }) > 0;
  const lastSaved = useAtomValue(lastSavedAtom);

  return (
    <span role="status" className="flex items-center gap-1 text-xs text-muted">
      {isSaving ? <Spinner /> : lastSaved !== null && <Check className="text-good" aria-hidden />}
      {isSaving ? "Saving…" : lastSaved !== null && `Scenario ${lastSaved} saved`}
    </span>
  );
}

/** Stays until each failed save has gone through, or is put aside as a draft. Leaving the page meanwhile asks first. */
export function SaveFailures() {
  const [failures, setFailures] = useAtom(failedSavesAtom);
  const isUnsafe = useIsMutating({ mutationKey: SAVE_KEY }) > 0 || failures.length > 0;
  const retry = useSave();
  const paths = usePaths();

  useEffect(() => {
    if (!isUnsafe) return;
    const ask = (event: Event) => event.preventDefault();
    window.addEventListener("beforeunload", ask);
    return () => window.removeEventListener("beforeunload", ask);
  }, [isUnsafe]);

  return failures.map(({ save, error }) => (
    <Callout
      key={save.scenarioId}
      tone="bad"
      action={
        <div className="flex gap-2">
          {error instanceof AppError && error.code === "authentication_failed" && (
            <ButtonLink href="/login" target="_blank">
              Sign in
            </ButtonLink>
          )}
          <ButtonLink
            href={`${paths.review(save.reviewId, save.kind === "rating" ? "scenarios" : "disagreements")}?scenario=${save.scenarioId}`}
          >
            Open
          </ButtonLink>
          <Button busy={retry.isPending} onClick={() => retry.mutate(save)}>
            Save again
          </Button>
          <Button
            variant="ghost"
            onClick={() => setFailures(failures.filter((other) => other.save !== save))}
          >
            Dismiss
          </Button>
        </div>
      }
    >
      <strong className="font-medium">Couldn&apos;t save scenario {save.number}.</strong> {error.message} Your
      answers are kept.
    </Callout>
  ));
}
