import { STORED } from "../data/storage-names";
import type { useRequest } from "../data/use-request";
import type { Draft } from "../datasets/editor/draft";
import type { Draft as Playground } from "../playground/draft";
import { isWaiting, type Save } from "../reviews/annotate/outbox";

/** The stored keys of one kind, each with the id of its scenario, dataset or team. Before that comes its author's. */
function keysOf(kind: string): { key: string; id: string }[] {
  return Object.keys(localStorage).flatMap((key) => {
    const [name, _, id] = key.split(" ");
    return name === kind && id ? { key, id } : [];
  });
}

const read = <Value>(key: string) => JSON.parse(localStorage.getItem(key) ?? "null") as Value | null;

function write(key: string, value: object | null): void {
  const newValue = value && JSON.stringify(value);
  if (newValue === null) localStorage.removeItem(key);
  else localStorage.setItem(key, newValue);
  // The browser tells only the other tabs.
  window.dispatchEvent(new StorageEvent("storage", { key, newValue, storageArea: localStorage }));
}

const editedCases = (draft: Draft | null) =>
  (draft?.steps ?? []).flat().flatMap((change) => (change.type === "set" ? change.row : []));

/** What a playground's answers and prompts came from. */
function sourcesOf({ openedAt, rows, cells, copiedFrom }: Playground) {
  const refs = Object.values(cells).flatMap(({ answers }) => answers[0]?.ref ?? []);
  return {
    openedAt,
    revisionIds: rows.flatMap(({ source }) => (source.from === "case" ? source.revisionId : [])),
    attemptIds: refs.flatMap((ref) => ("attemptId" in ref ? ref.attemptId : [])),
    traceIds: [
      ...rows.flatMap(({ source }) => (source.from === "trace" ? source.traceId : [])),
      ...(copiedFrom ? [copiedFrom] : []),
    ],
  };
}

/**
 * Drops this browser's drafts of labels for erased outputs, its unsaved edits of erased cases, and its playgrounds that
 * may hold what was erased.
 */
export async function dropErasedDrafts(
  request: ReturnType<typeof useRequest>,
  teamId: string,
): Promise<void> {
  // A label that is still being sent loses its texts on the server, and then leaves the outbox.
  const refused = keysOf(STORED.outbox).filter(({ key }) => !isWaiting(read<Save>(key) ?? ({} as Save)));
  const labels = [...keysOf(STORED.labelDrafts), ...refused];
  const edits = keysOf(STORED.datasetEdits);
  const playgrounds = keysOf(STORED.playgrounds).flatMap(({ key, id }) => {
    const draft = id === teamId && read<Playground>(key);
    return draft ? { key, sources: sourcesOf(draft) } : [];
  });
  const erased = await request("findErasedDrafts", {
    scenarioIds: labels.map(({ id }) => id),
    datasets: edits.map(({ key, id }) => ({ id, caseIds: [...new Set(editedCases(read(key)))] })),
    playgrounds: playgrounds.map(({ sources }) => sources),
  });

  for (const [index, { key }] of playgrounds.entries()) if (erased.playgrounds[index]) write(key, null);
  for (const { key, id } of labels) if (erased.scenarioIds.includes(id)) write(key, null);
  for (const { key, id } of edits) {
    const caseIds = erased.datasets.flatMap((dataset) => (dataset.id === id ? dataset.caseIds : []));
    const draft = read<Draft>(key);
    if (!draft || caseIds.length === 0) continue;

    const steps = draft.steps
      .map((step) => step.filter((change) => change.type !== "set" || !caseIds.includes(change.row)))
      .filter((step) => step.length > 0);
    write(key, steps.length > 0 ? { ...draft, steps } : null);
  }
}
