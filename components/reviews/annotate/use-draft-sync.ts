import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import type { ScenarioView } from "@/lib/actions/views";
import { useRequest } from "../../data/use-request";
import { useViewer } from "../../shell/viewer";
import { draftKey, localDrafts, type LocalDraft } from "./local-draft";
import { RETRY_MS, scenarioKey } from "./use-scenario";

const SEND_AFTER_MS = 500;

/** Copies a rating's draft to the server after a pause in typing, and on leaving the scenario. */
export function useDraftSync(
  scenario: ScenarioView,
  draft: LocalDraft | null,
): "sending" | "saved" | "local" {
  const request = useRequest();
  const client = useQueryClient();
  const { userId } = useViewer();
  const [failures, setFailures] = useState(0);
  const unsent = draft && draft.editedAt > scenario.draft.editedAt ? draft : null;

  const send = useEffectEvent(() => {
    if (!unsent) return;
    const { content, editedAt } = unsent;

    request("saveDraft", { scenarioId: scenario.id, authorId: userId, content, editedAt }).then(
      () => {
        client.setQueriesData<ScenarioView>({ queryKey: scenarioKey(scenario.id) }, (view) =>
          view && view.draft.editedAt < editedAt ? { ...view, draft: { content, editedAt } } : undefined,
        );
        // Updating the cache marked it fresh, which would hide a label saved on another device.
        void client.invalidateQueries({ queryKey: scenarioKey(scenario.id), refetchType: "none" });

        const key = draftKey(userId, scenario.id, "rating");
        if (localDrafts.get(key)?.editedAt === editedAt)
          localDrafts.set(key, content && { ...unsent, isDeviceOnly: false });
        if (!content || !scenario.draft.content)
          void client.invalidateQueries({ queryKey: ["listScenarios"] });
        setFailures(0);
      },
      () => setFailures((count) => count + 1),
    );
  });

  useEffect(() => {
    if (!unsent) return;
    const timer = setTimeout(() => send(), failures > 0 ? RETRY_MS : SEND_AFTER_MS);
    return () => clearTimeout(timer);
  }, [unsent, failures]);

  useEffect(() => () => send(), []);

  if (unsent) return failures > 0 ? "local" : "sending";
  // The server takes no draft that is older than its own.
  return draft && draft.editedAt < scenario.draft.editedAt ? "local" : "saved";
}
