"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useSetAtom } from "jotai";
import { useRouter } from "next/navigation";
import { useEffect } from "react";
import type { ScenarioView } from "@/lib/actions/views";
import { AppError } from "@/lib/core/errors";
import { useRequest } from "../../data/use-request";
import { useViewer } from "../../shell/viewer";
import { dropDraft } from "./local-draft";
import { isWaiting, keyOf, lastSavedAtom, updateSave, useOutbox, type Save } from "./outbox";
import { RETRY_MS, scenarioKey } from "./use-scenario";

/** Sends the viewer's waiting labels from whichever page is open, until the server has answered each. */
export function OutboxSender() {
  const waiting = useOutbox().filter(isWaiting);

  const isAnyWaiting = waiting.length > 0;
  useEffect(() => {
    if (!isAnyWaiting) return;
    // Warn before leaving: waiting labels outlast a closed tab, but stay unsent until the next visit.
    const ask = (event: Event) => event.preventDefault();
    window.addEventListener("beforeunload", ask);
    return () => window.removeEventListener("beforeunload", ask);
  }, [isAnyWaiting]);

  return waiting.map((save) => <Sender key={save.labelId} save={save} />);
}

/** A weak connection can leave a request without any answer. */
const GIVE_UP_MS = 20_000;

function Sender({ save }: { save: Save }) {
  const request = useRequest();
  const client = useQueryClient();
  const router = useRouter();
  const setLastSaved = useSetAtom(lastSavedAtom);
  const { name } = useViewer();
  const { labelId, authorId, reviewId, scenarioId, number, kind, content, editedAt, basedOn } = save;

  async function send() {
    const label = { labelId, authorId, scenarioId, content, basedOn };
    const extras = { signal: AbortSignal.timeout(GIVE_UP_MS) };
    const { labelled, isUnchanged } = await (kind === "rating"
      ? request("saveLabel", { ...label, editedAt }, extras)
      : request("settleScenario", label, extras));

    client.setQueriesData<ScenarioView>(
      { queryKey: scenarioKey(scenarioId) },
      (view) => view && (isUnchanged ? withoutDraft(view, save) : withLabel(view, save, name)),
    );
    setLastSaved({ reviewId, number, labelled });
    dropDraft(keyOf(save), editedAt);
    updateSave(save, null);
  }

  function keepProblem(error: unknown) {
    const problem = (error instanceof AppError ? error : new AppError("internal")).body;
    updateSave(save, { ...save, problem });
    // The review has been closed since this page was loaded.
    if (problem.code === "resource_conflict") router.refresh();
  }

  // The server ignores a label id that it has seen, so sending is as safe to repeat as a read.
  useQuery({
    queryKey: ["sendLabel", labelId],
    queryFn: () =>
      send()
        .catch(keepProblem)
        .then(() => null),
    gcTime: 0,
    refetchInterval: RETRY_MS,
    refetchIntervalInBackground: true,
    refetchOnReconnect: true,
    refetchOnWindowFocus: true,
  });

  // Runs when the save leaves the outbox rather than on the reply, since another tab may get the reply.
  useEffect(
    () => () => {
      for (const queryKey of [scenarioKey(scenarioId), ["listScenarios"]])
        void client.invalidateQueries({ queryKey });
    },
    [client, scenarioId],
  );

  return null;
}

/** The scenario as the server now has it, for a reviewer who goes back before it is fetched again. */
function withLabel(view: ScenarioView, save: Save, rater: string): ScenarioView {
  const { labelId, kind, content } = save;
  const label = { id: labelId, rater, content, at: new Date().toISOString() };
  if (kind === "settlement")
    return {
      ...view,
      revealed: view.revealed && { ...view.revealed, settlement: label, lastLabelId: labelId },
    };

  const history = view.history.some(({ id }) => id === labelId) ? view.history : [label, ...view.history];
  return withoutDraft({ ...view, history }, save);
}

function withoutDraft(view: ScenarioView, { kind, editedAt }: Save): ScenarioView {
  const isKept = kind === "settlement" || view.draft.editedAt > editedAt;
  return isKept ? view : { ...view, draft: { content: null, editedAt } };
}
