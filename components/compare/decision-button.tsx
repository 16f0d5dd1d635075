"use client";

import { Gavel } from "lucide-react";
import { recordDecisionAction } from "@/lib/actions/compare";
import type { ComparisonQuery } from "@/lib/core/compare/schema";
import { useAction } from "../data/use-action";
import { useRequestKey } from "../data/use-request-key";
import { Allowed } from "../shell/viewer";
import { LabelledSelect, LabelledTextarea } from "../ui/labelled";
import { PromptButton } from "../ui/prompt-button";

interface Props {
  query: ComparisonQuery;
  arms: { id: string; name: string }[];
  /** The verdict's sentence as the page shows it. */
  verdict: string;
  /** The index of the arm that the verdict favours, if any. */
  suggested: number | null;
}

export function DecisionButton({ query, arms, verdict, suggested }: Props) {
  const record = useRequestKey("decision", useAction(recordDecisionAction));

  return (
    <Allowed to="decision.record">
      <PromptButton
        label="Decide"
        button={{ variant: "primary", icon: <Gavel /> }}
        title="Record a decision"
        confirm="Record"
        version={verdict}
        onSubmit={({ chosenId, note = "" }, seen) =>
          record({ ...query, verdict: seen, chosenId: chosenId || null, note })
        }
      >
        <p className="wrap-anywhere text-muted">{verdict}</p>
        <LabelledSelect label="Decision" name="chosenId" defaultValue={arms[suggested ?? -1]?.id ?? ""}>
          {arms.map(({ id, name }, index) => (
            <option key={id} value={id}>
              {index === 0 ? "Keep" : "Use"} {name}
            </option>
          ))}
          <option value="">Get more evidence</option>
        </LabelledSelect>
        <LabelledTextarea
          label="Note"
          hint="It is kept with this verdict, and shown to whoever opens this comparison."
          name="note"
          maxLength={5000}
        />
      </PromptButton>
    </Allowed>
  );
}
