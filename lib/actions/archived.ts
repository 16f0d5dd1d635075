"use server";

import { findArchived } from "@/lib/services/find-archived";
import { sessionActor } from "@/lib/services/people/session";
import { settle } from "@/lib/services/settle";

/** It changes nothing, so unlike other actions it does not have the page read its data again. */
export async function findArchivedAction(teamId: string, input: { ids: string[] }) {
  return settle(async () => findArchived(await sessionActor(teamId), input));
}
