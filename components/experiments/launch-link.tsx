"use client";

import { useSetAtom } from "jotai";
import { FlaskConical } from "lucide-react";
import { useCan, usePaths } from "../shell/viewer";
import { ButtonLink } from "../ui/button";
import { launchDraftAtom, type LaunchDraft } from "./launch-draft";

/** Opens the launch page with something already chosen. */
export function LaunchLink({
  draft,
  variant,
  children = "New experiment",
}: {
  variant?: "ghost";
  draft: Partial<LaunchDraft>;
  children?: string;
}) {
  const setDraft = useSetAtom(launchDraftAtom);
  const href = usePaths().create("experiments");

  return (
    useCan("evaluation.execute") && (
      <ButtonLink variant={variant} icon={<FlaskConical />} href={href} onClick={() => setDraft(draft)}>
        {children}
      </ButtonLink>
    )
  );
}
