import { useAtom } from "jotai";
import { useEffect, useEffectEvent, useState } from "react";
import type { ScenarioView } from "@/lib/actions/views";
import { EMPTY_LABEL, type Field, type LabelContent, type LabelKind } from "@/lib/core/review/label";
import { agreedValues } from "@/lib/core/review/standing";
import { useRequest } from "../../data/use-request";
import { useViewer } from "../../shell/viewer";
import { localDraftAtom, type LocalDraft } from "./local-draft";

const SEND_AFTER_MS = 500;

const RETRY_AFTER_MS = 4000;

export type DraftStatus = "none" | "sending" | "saved" | "local";

/** What is in the form: the newer of this device's draft and the server's, or else the label as it was saved. */
export function useDraft(scenario: ScenarioView, kind: LabelKind, fields: Field[]) {
  const request = useRequest();
  const [stored, setStored] = useAtom(localDraftAtom(useViewer().userId, scenario.id, kind));
  const [sentAt, setSentAt] = useState(0);
  const [failures, setFailures] = useState(0);

  // A settlement is short, and its draft stays on this device.
  const remote = kind === "rating" ? scenario.draft : { content: null, editedAt: 0 };
  const local = stored && stored.editedAt > remote.editedAt ? stored : null;
  const saved = kind === "rating" ? scenario.history[0] : scenario.revealed?.settlement;
  const ratings = kind === "settlement" ? (scenario.revealed?.ratings ?? []) : [];
  const blank = {
    ...EMPTY_LABEL,
    values: agreedValues(
      fields,
      ratings.map((rating) => rating.content),
    ),
  };
  const content = local?.content ?? remote.content ?? saved?.content ?? blank;
  const unsent = kind === "rating" && local && local.editedAt > sentAt ? local : null;

  const send = useEffectEvent(() => {
    if (!unsent) return;
    request("saveDraft", { scenarioId: scenario.id, ...unsent }).then(
      () => {
        setSentAt((earlier) => Math.max(earlier, unsent.editedAt));
        setFailures(0);
      },
      () => setFailures((count) => count + 1),
    );
  });

  useEffect(() => {
    if (!unsent) return;
    const timer = setTimeout(() => send(), failures > 0 ? RETRY_AFTER_MS : SEND_AFTER_MS);
    return () => clearTimeout(timer);
  }, [unsent, failures]);

  useEffect(() => () => send(), []);

  function write(next: LabelContent): LocalDraft {
    // Later than any edit seen so far, even where another device's clock runs ahead.
    const draft = {
      content: next,
      editedAt: Math.max(Date.now(), remote.editedAt + 1, (stored?.editedAt ?? 0) + 1),
    };
    setStored(draft);
    return draft;
  }

  const status: DraftStatus = unsent
    ? failures > 0
      ? "local"
      : "sending"
    : local || remote.content
      ? "saved"
      : "none";
  return { content, status, write };
}
