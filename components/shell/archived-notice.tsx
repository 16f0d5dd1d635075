"use client";

import { useQueryClient } from "@tanstack/react-query";
import { ArchiveRestore } from "lucide-react";
import type { RequestOutput } from "@/lib/actions/requests";
import { id as anId } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import { useActionButton } from "../data/use-action";
import { useRequestQuery } from "../data/use-request";
import { Button } from "../ui/button";
import { Callout } from "../ui/callout";
import { ARCHIVABLE } from "./archivable";
import { useCan } from "./viewer";

type Archived = RequestOutput<"findArchived">[number];

/** Which of these ids are archived, or undefined while loading. Blank ids are ignored. */
export function useArchived(given: (string | null | undefined)[]): Archived[] | undefined {
  const ids = given.filter((id): id is string => anId.safeParse(id).success);
  const { data } = useRequestQuery("findArchived", ids.length > 0 ? { ids } : null);
  return ids.length > 0 ? data : [];
}

interface Props {
  /** The ids of what a page or a form relies on. */
  ids: (string | null | undefined)[];
  /** The consequence of being archived, such as "so its rules do nothing". */
  effect?: string;
}

/** Names those of `ids` that are archived, and offers to restore each. */
export function ArchivedNotice({ ids, effect }: Props) {
  return useArchived(ids)?.map((item) => <Notice key={item.id} {...{ item, effect }} />);
}

function Notice({ item: { noun, id, name }, effect }: { item: Archived; effect?: string }) {
  const client = useQueryClient();
  const { action, needs } = ARCHIVABLE[noun];
  const canRestore = useCan(needs);
  const restore = useActionButton(action, () => client.invalidateQueries());

  const button = (
    <Button
      aria-label={`Restore ${name}`}
      icon={<ArchiveRestore />}
      busy={restore.isPending}
      onClick={() => restore.mutate({ id, archived: false })}
    >
      Restore
    </Button>
  );
  return (
    <Callout tone="warn" action={canRestore && button}>
      The {noun} {quote(name)} is archived{effect && `, ${effect}`}.
      {!canRestore && ` An ${needs === "connection.manage" ? "admin" : "editor"} can restore it.`}
    </Callout>
  );
}
