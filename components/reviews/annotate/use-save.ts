import { useQueryClient } from "@tanstack/react-query";
import { atom, useStore } from "jotai";
import { RESET } from "jotai/utils";
import { useRouter } from "next/navigation";
import type { ScenarioView } from "@/lib/actions/views";
import { AppError } from "@/lib/core/errors";
import type { LabelKind } from "@/lib/core/review/label";
import { useOnce } from "../../data/use-once";
import { useRequest } from "../../data/use-request";
import { useViewer } from "../../shell/viewer";
import { localDraftAtom, type LocalDraft } from "./local-draft";
import { scenarioKey } from "./use-scenario";

export interface Save extends LocalDraft {
  reviewId: string;
  scenarioId: string;
  number: number;
  kind: LabelKind;
}

export const SAVE_KEY = ["saveLabel"];

export const failedSavesAtom = atom<{ save: Save; error: Error }[]>([]);

/** The number of the scenario whose label the server last acknowledged. */
export const lastSavedAtom = atom<number | null>(null);

/** Saves in the background, so that the next scenario need not wait. The draft is dropped only once acknowledged. */
export function useSave() {
  const request = useRequest();
  const client = useQueryClient();
  const router = useRouter();
  const store = useStore();
  const { userId, name } = useViewer();

  const others = ({ scenarioId }: Save) =>
    store.get(failedSavesAtom).filter(({ save }) => save.scenarioId !== scenarioId);

  return useOnce({
    mutationKey: SAVE_KEY,
    mutationFn: ({ scenarioId, kind, content, editedAt }: Save) =>
      kind === "rating"
        ? request("saveLabel", { scenarioId, content, editedAt })
        : request("settleScenario", { scenarioId, content }),

    onMutate: () => store.set(lastSavedAtom, null),

    onError(error, save) {
      store.set(failedSavesAtom, [...others(save), { save, error }]);
      // The review has been closed since this page was loaded.
      if (error instanceof AppError && error.code === "resource_conflict") router.refresh();
    },

    onSuccess(_, save) {
      const { scenarioId, kind, content, editedAt } = save;
      const label = { rater: name, content, at: new Date().toISOString() };
      client.setQueriesData<ScenarioView>({ queryKey: scenarioKey(scenarioId) }, (view) => {
        if (!view) return view;
        if (kind === "settlement")
          return { ...view, revealed: view.revealed && { ...view.revealed, settlement: label } };
        return { ...view, history: [label, ...view.history], draft: { content: null, editedAt } };
      });

      const draftAtom = localDraftAtom(userId, scenarioId, kind);
      if ((store.get(draftAtom)?.editedAt ?? 0) <= editedAt) store.set(draftAtom, RESET);
      store.set(failedSavesAtom, others(save));
      store.set(lastSavedAtom, save.number);
      for (const queryKey of [scenarioKey(scenarioId), ["listScenarios"]])
        void client.invalidateQueries({ queryKey });
    },
  });
}
