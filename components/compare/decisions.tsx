"use client";

import { Gavel } from "lucide-react";
import type { DecisionRow } from "@/lib/actions/views";
import { plural } from "@/lib/core/values/text";
import { usePaths } from "../shell/viewer";
import { Disclosure } from "../ui/disclosure";
import { TextLink } from "../ui/link";
import { Time } from "../ui/time";

interface Props {
  arms: { id: string; name: string }[];
  decisions: DecisionRow[];
  /** The verdict's current sentence. */
  sentence: string;
}

export function Decisions({ arms, decisions: [latest, ...earlier], sentence }: Props) {
  const paths = usePaths();
  if (!latest) return null;

  function describe({ id, experimentIds, chosenId, outcome, note, evidence, user, createdAt }: DecisionRow) {
    const isHere = experimentIds.join() === arms.map((arm) => arm.id).join();
    // A name such as "Bot (B)" depends on the order of the arms, so use the chosen arm's name on this page.
    const chosen = arms.find((arm) => arm.id === chosenId);
    const title =
      isHere || !chosenId
        ? outcome
        : chosen
          ? `Use ${chosen.name}`
          : "Use an agent that is not compared here";

    return (
      <div key={id} className="wrap-anywhere">
        <p>
          <strong className="font-semibold">{title}.</strong>{" "}
          <span className="text-muted">
            Decided by {user.name}, <Time value={createdAt} />
            {!isHere && (
              <>
                , in <TextLink href={paths.compare(experimentIds)}>another comparison</TextLink>
              </>
            )}
          </span>
        </p>
        <p className="whitespace-pre-line">{note}</p>
        {isHere && evidence !== sentence && (
          <p className="text-xs text-muted">The verdict then read: {evidence}</p>
        )}
      </div>
    );
  }

  return (
    <section aria-label="Decision" className="flex gap-4 border-t bg-accent-soft/60 px-4 py-3 sm:px-5">
      <span className="grid w-11 shrink-0 justify-center pt-0.5 text-accent-ink max-sm:hidden">
        <Gavel aria-hidden />
      </span>
      <div className="grid min-w-0 grid-cols-1 gap-1">
        {describe(latest)}
        {earlier.length > 0 && (
          <Disclosure title={plural(earlier.length, "earlier decision")}>{earlier.map(describe)}</Disclosure>
        )}
      </div>
    </section>
  );
}
