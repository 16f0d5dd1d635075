import { useAtomValue } from "jotai";
import { Check, CloudOff } from "lucide-react";
import { plural } from "@/lib/core/values/text";
import { Badge } from "../../ui/badge";
import { Spinner } from "../../ui/spinner";
import { lastSavedAtom, useOutbox } from "./outbox";

/** One line that keeps its height, so that a network that comes and goes moves nothing under a finger. */
export function SaveStatus({ reviewId }: { reviewId: string }) {
  const saves = useOutbox().filter((save) => save.reviewId === reviewId);
  const lastSaved = useAtomValue(lastSavedAtom);

  return (
    <span role="status" className="flex h-5 items-center gap-1 text-xs text-muted">
      {saves.some(({ problem }) => problem) ? (
        <Badge tone="warn">
          <CloudOff aria-hidden /> {plural(saves.length, "label")} not saved yet
        </Badge>
      ) : saves.length > 0 ? (
        <>
          <Spinner /> Saving…
        </>
      ) : (
        lastSaved?.reviewId === reviewId && (
          <>
            <Check className="text-good" aria-hidden /> Scenario {lastSaved.number} saved
          </>
        )
      )}
    </span>
  );
}
