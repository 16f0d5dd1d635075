import type { Db } from "@/lib/platform/database/client";

/** Holds the row until the transaction ends. Rows that refer to it can still be added meanwhile. A team's comes before any other. */
export async function lockRow(
  tx: Db,
  table: "Agent" | "Connection" | "Dataset" | "Review" | "Team",
  id: string,
): Promise<void> {
  await tx.$executeRawUnsafe(`SELECT 1 FROM "${table}" WHERE id = $1::uuid FOR NO KEY UPDATE`, id);
}
