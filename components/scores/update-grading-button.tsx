"use client";

import { Scale } from "lucide-react";
import { useAction, useToastMutation } from "@/components/data/use-action";
import { useCan } from "@/components/shell/viewer";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { updateGradingAction } from "@/lib/actions/experiments";
import { quote } from "@/lib/core/values/text";

const LABEL = "Grade again by today's rules";

/** Needs no confirmation, since it runs only evaluators that cost nothing. */
export function UpdateGradingButton({ experimentIds }: { experimentIds: string[] }) {
  const update = useAction(updateGradingAction);
  const { mutate, isPending } = useToastMutation({
    mutationFn: () => Promise.all(experimentIds.map((experimentId) => update({ experimentId }))),
  });
  const canGrade = useCan("evaluation.execute");

  if (experimentIds.length === 0) return null;
  if (!canGrade)
    return <Callout>To fix this, an editor can open this page and press {quote(LABEL)}.</Callout>;
  return (
    <Button variant="primary" icon={<Scale />} busy={isPending} onClick={() => mutate()}>
      {LABEL}
    </Button>
  );
}
