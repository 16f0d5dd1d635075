import { useEffect, useState } from "react";
import { toast } from "sonner";
import { useViewer } from "../shell/viewer";
import { useWindowEvent } from "../ui/use-window-event";
import { pruned, type Change, type Draft } from "./draft";
import { storedDrafts } from "./stored-drafts";

/**
 * The draft for the address with this query, which is kept once it has been changed. With no query, it is the one that
 * was changed last. Use it only in the browser.
 */
export function useDraft(query: string, fresh: () => Draft) {
  const { userId, teamId } = useViewer();
  const [drafts] = useState(() => storedDrafts(userId, teamId));
  const [{ name, draft, isChanged, isRestored }, setState] = useState(() => {
    const name = query || (drafts.latest() ?? "");
    const stored = drafts.read(name);
    return { name, draft: stored ?? fresh(), isChanged: false, isRestored: !!stored };
  });

  useEffect(() => {
    if (isChanged) drafts.write(name, draft);
  }, [drafts, name, draft, isChanged]);

  const change: Change = (update) =>
    setState((state) => ({ ...state, draft: update(state.draft), isChanged: true }));

  function startOver(): void {
    const earlier = { name, draft, isChanged: true, isRestored };
    setState({ name: query, draft: fresh(), isChanged: true, isRestored: false });
    toast("Started over", { action: { label: "Undo", onClick: () => setState(earlier) } });
  }

  useWindowEvent("storage", ({ key, newValue }) => {
    if (key !== drafts.keyOf(name)) return;
    // Another tab has the same draft open. Following it keeps this tab from writing over its changes.
    const theirs = newValue !== null && drafts.read(name);
    if (theirs)
      return setState((state) => ({
        name,
        isChanged: false,
        isRestored: true,
        draft: pruned({ ...theirs, cells: { ...state.draft.cells, ...theirs.cells } }),
      }));

    setState({ name: query, draft: fresh(), isChanged: false, isRestored: false });
    toast("This draft was dropped. Something in it was erased or deleted, or newer drafts took its place.");
  });

  return { draft, change, startOver, isFresh: !isChanged && !isRestored, isRestored };
}
