import { createDraftStorage } from "../data/draft-storage";
import { STORED } from "../data/storage-names";
import type { Draft } from "./draft";

export type StoredDraft = Draft & { changedAt: number };

const MOST_DRAFTS = 5;

/** The browser's storage is small, and labels that wait to be sent need it too. */
const MOST_CHARACTERS = 600_000;

/** One person's drafts in one team, each under the query of the address that opened it. */
export function storedDrafts(userId: string, teamId: string) {
  const storage = createDraftStorage<StoredDraft>();
  const prefix = `${STORED.playgrounds} ${userId} ${teamId} `;
  const read = (name: string) => storage.getItem(prefix + name, null);

  const newestFirst = () =>
    Object.keys(localStorage)
      .filter((key) => key.startsWith(prefix))
      .map((key) => key.slice(prefix.length))
      .map((name) => ({ name, changedAt: read(name)?.changedAt ?? 0 }))
      .sort((a, b) => b.changedAt - a.changedAt)
      .map(({ name }) => name);

  return {
    read,
    keyOf: (name: string) => prefix + name,
    latest: () => newestFirst()[0],
    write(name: string, draft: Draft): void {
      if (localStorage.getItem(prefix + name) === null)
        for (const old of newestFirst().slice(MOST_DRAFTS - 1)) storage.setItem(prefix + old, null);
      const cells = JSON.stringify(draft).length > MOST_CHARACTERS ? {} : draft.cells;
      storage.setItem(prefix + name, { ...draft, cells, changedAt: Date.now() });
    },
  };
}
