import type { LabelContent } from "@/lib/core/review/label";
import type { Db, Label, Prisma, Rater } from "@/lib/platform/database/client";

export type LabelRecord = Omit<Label, "content"> & { content: LabelContent; rater: Rater };

/** Each scenario's labels, the oldest first. */
export async function labelHistories(
  db: Db,
  where: Prisma.LabelWhereInput,
): Promise<Map<string, LabelRecord[]>> {
  const histories = new Map<string, LabelRecord[]>();
  for (const label of await db.label.findMany({
    where,
    include: { rater: true },
    orderBy: { revision: "asc" },
  })) {
    const history = histories.get(label.scenarioId) ?? [];
    history.push({ ...label, content: JSON.parse(label.content) as LabelContent });
    histories.set(label.scenarioId, history);
  }
  return histories;
}
