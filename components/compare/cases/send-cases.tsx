import { Send } from "lucide-react";
import { useRouter } from "next/navigation";
import { toast } from "sonner";
import type { z } from "zod";
import { reviewComparedCasesAction, sliceComparedCasesAction } from "@/lib/actions/compare";
import { CASE_FILTERS } from "@/lib/core/compare/case-filters";
import type { caseSelection } from "@/lib/core/compare/schema";
import { formatCount, plural } from "@/lib/core/values/text";
import { useAction } from "../../data/use-action";
import { useRequestKey } from "../../data/use-request-key";
import { Allowed, usePaths } from "../../shell/viewer";
import { LabelledSelect, NameInput } from "../../ui/labelled";
import { PromptButton } from "../../ui/prompt-button";

interface Props {
  selection: Omit<z.input<typeof caseSelection>, "name">;
  /** Null while the count is loading. */
  count: number | null;
  onSent(): void;
}

const TARGETS = { review: "A side-by-side review", slice: "A slice of the dataset" };

/** Sends the cases that match, or only the ticked ones among them, to a review or a slice. */
export function SendCases({ selection, count, onSent }: Props) {
  const router = useRouter();
  const paths = usePaths();
  const toReview = useRequestKey("review", useAction(reviewComparedCasesAction));
  const toSlice = useRequestKey("slice", useAction(sliceComparedCasesAction));

  async function send({ target, name = "" }: Record<string, string>) {
    if (target === "review") return router.push(paths.review((await toReview({ ...selection, name })).id));
    const { caseCount } = await toSlice({ ...selection, name });
    toast(`Saved ${plural(caseCount, "case")} as the slice ${name}`);
    onSent();
  }

  return (
    <Allowed to="review.manage">
      <PromptButton
        label={count === null ? "Send" : `Send ${formatCount(count)}`}
        button={{ icon: <Send />, disabled: !count }}
        title={`Send ${plural(count ?? 0, "case")}`}
        disabled={!count}
        confirm="Send"
        onSubmit={send}
      >
        <LabelledSelect
          label="To"
          hint="Cases that were picked for how they came out give examples to read, but no verdict."
          name="target"
          labels={TARGETS}
        />
        <NameInput label="Name" defaultValue={selection.change && CASE_FILTERS[selection.change]} />
      </PromptButton>
    </Allowed>
  );
}
