import type { Field, LabelKind } from "@/lib/core/review/label";
import { Button } from "../../ui/button";
import { Callout } from "../../ui/callout";
import { LabelAnswers } from "./label-list";
import type { Draft } from "./use-draft";

interface Props {
  fields: Field[];
  isClosed: boolean;
  kind: LabelKind;
  draft: Draft;
}

/** Warns that the form shows a draft, and shows whichever of the draft and the saved label is not in the form. */
export function DraftNotice({ fields, isClosed, kind, draft }: Props) {
  const { saved, unsaved, status, hasClash, discard, undoDiscard } = draft;

  if (!unsaved)
    return (
      undoDiscard && <Callout action={<Button onClick={undoDiscard}>Undo</Button>}>Draft discarded.</Callout>
    );

  const discardButton = discard && <Button onClick={discard}>Discard draft</Button>;
  if (!hasClash && !isClosed && (!saved || status === "submitted")) return null;

  const other = isClosed ? unsaved : saved?.content;
  return (
    <Callout tone={hasClash ? "warn" : "neutral"} action={discardButton}>
      <p className="font-medium">{headingOf(kind, isClosed, draft)}</p>
      {other && <LabelAnswers content={other} fields={fields} />}
    </Callout>
  );
}

function headingOf(kind: LabelKind, isClosed: boolean, { saved, hasClash }: Draft): string {
  if (isClosed) return "You left this draft, which does not count:";
  if (kind === "rating")
    return hasClash
      ? "You saved this label in another tab or on another device. Your draft would replace it:"
      : "This is a draft. Until you save it, your label is:";

  const lead = hasClash ? "The labels have changed since you began this draft." : "This is a draft.";
  return saved ? `${lead} The settlement by ${saved.rater} is:` : `${lead} Check them before you settle.`;
}
