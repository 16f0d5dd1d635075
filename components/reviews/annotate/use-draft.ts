import { useEffect, useState } from "react";
import { v4 as newId } from "uuid";
import type { ReviewView, ScenarioView } from "@/lib/actions/views";
import {
  EMPTY_LABEL,
  MOST_BASED_ON,
  readLabel,
  type Field,
  type LabelContent,
  type LabelKind,
} from "@/lib/core/review/label";
import { agreedValues } from "@/lib/core/review/standing";
import { useViewer } from "../../shell/viewer";
import { draftKey, dropDraft, isCurrent, localDrafts, type LocalDraft } from "./local-draft";
import { enqueue, isWaiting, keyOf, updateSave, useOutbox } from "./outbox";
import { useDraftSync } from "./use-draft-sync";

export type DraftStatus = "none" | "sending" | "saved" | "local" | "submitted";

export type Draft = ReturnType<typeof useDraft>;

/** The current time, but later than all these edits, even if another device's clock runs ahead. */
const timeAfter = (...edits: number[]) => Math.max(Date.now(), ...edits.map((at) => at + 1));

/** What the server has: the label, any draft, and the label that a save would follow. */
function onServer({ history, draft, revealed }: ScenarioView, kind: LabelKind, fields: Field[]) {
  if (kind === "rating")
    return { saved: history[0], remote: draft, lastId: history[0]?.id, blank: EMPTY_LABEL };

  const ratings = (revealed?.ratings ?? []).map(({ content }) => content);
  return {
    saved: revealed?.settlement ?? undefined,
    // A settlement is short, and its draft stays on this device.
    remote: { content: null, editedAt: 0 },
    lastId: revealed?.lastLabelId,
    blank: { ...EMPTY_LABEL, values: agreedValues(fields, ratings) },
  };
}

/** What is in the form: the newer of this device's draft and the server's, or else the label as it was saved. */
export function useDraft(
  { id: reviewId, fields, isClosed }: ReviewView,
  scenario: ScenarioView,
  kind: LabelKind,
) {
  const { userId, teamId } = useViewer();
  const key = draftKey(userId, scenario.id, kind);
  const stored = localDrafts.useAll().get(key);
  const save = useOutbox().find((other) => keyOf(other) === key);
  const [discarded, setDiscarded] = useState<LabelContent | null>(null);
  const { saved, remote, lastId, blank } = onServer(scenario, kind, fields);

  // What was submitted here stays in view until it is answered, even if another device has written since.
  const local = stored && (save || isCurrent(stored, remote)) ? stored : null;
  const outdatedAt = stored && !local ? stored.editedAt : undefined;
  useEffect(() => {
    if (outdatedAt !== undefined) dropDraft(key, outdatedAt);
  }, [key, outdatedAt]);

  const isSubmitted = !!save && isWaiting(save) && save.editedAt === local?.editedAt;
  const syncStatus = useDraftSync(scenario, kind === "rating" && !isSubmitted ? local : null);

  const unsaved = local ? local.content : remote.content;
  // A closed review shows the label that counts, and a draft only beside it.
  const content = isClosed ? (saved?.content ?? EMPTY_LABEL) : (unsaved ?? saved?.content ?? blank);
  const shownIds = lastId ? [lastId] : [];
  const basedOn = (local?.content && local.basedOn) ?? shownIds;

  function write(next: LabelContent | null, ids = basedOn): LocalDraft {
    const editedAt = timeAfter(remote.editedAt, stored?.editedAt ?? 0);
    const draft = { content: next, editedAt, basedOn: ids, isDeviceOnly: true };
    localDrafts.set(key, next === null && kind === "settlement" ? null : draft);
    setDiscarded(next === null ? unsaved : null);
    return draft;
  }

  function submit(): void {
    // The form has shown any clash by now, so the author has seen every label in `shownIds`.
    const seen = [...basedOn, ...shownIds].slice(1 - MOST_BASED_ON);
    const labelId = newId();
    enqueue({
      labelId,
      authorId: userId,
      teamId,
      reviewId,
      kind,
      basedOn: seen,
      scenarioId: scenario.id,
      number: scenario.number,
      content: readLabel(fields, content).content,
      editedAt: write(content, [...seen, labelId]).editedAt,
    });
  }

  function discard(): void {
    if (save) updateSave(save, null);
    write(null);
  }

  const status: DraftStatus = !unsaved
    ? "none"
    : isSubmitted
      ? "submitted"
      : kind === "rating"
        ? syncStatus
        : "local";
  return {
    content,
    status,
    saved,
    unsaved,
    /** Whether a label has arrived that the draft's author had not seen. */
    hasClash: !!unsaved && !isClosed && shownIds.some((id) => !basedOn.includes(id)),
    write: (next: LabelContent) => void write(next),
    submit,
    /** A draft cannot be discarded while its save is waiting, since that could still arrive. */
    discard: save && isWaiting(save) ? undefined : discard,
    undoDiscard: discarded ? () => void write(discarded) : undefined,
  };
}
