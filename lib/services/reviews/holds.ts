import { v7 as newId } from "uuid";
import type { Db } from "@/lib/platform/database/client";

/** A reviewer who does nothing for this long gives their scenarios back. */
const IDLE_MS = 10 * 60_000;

export const holdExpiry = () => new Date(Date.now() + IDLE_MS);

export interface HoldOwner {
  teamId: string;
  reviewId: string;
  raterId: string;
}

/** With a null expiry, marks the scenarios as skipped. */
export async function setHolds(
  tx: Db,
  owner: HoldOwner,
  scenarioIds: string[],
  expiresAt: Date | null,
): Promise<void> {
  await tx.scenarioHold.deleteMany({ where: { raterId: owner.raterId, scenarioId: { in: scenarioIds } } });
  await tx.scenarioHold.createMany({
    data: scenarioIds.map((scenarioId) => ({ id: newId(), ...owner, scenarioId, expiresAt })),
  });
}
