// A file of labels names its raters. An export names members, former ones too, by email, and one person must not count
// as two raters. Any other name is a rater who is no user.
import type { Db, Rater } from "@/lib/platform/database/client";
import { found } from "../../use-case";
import { ratersFor } from "../raters";

export interface NamedRater {
  rater: string;
  userId: string | null;
}

/** Gives the id of the user that a name stands for, if any. */
export async function userFinder(db: Db, teamId: string): Promise<(name: string) => string | null> {
  const users = await db.user.findMany({
    where: { OR: [{ memberships: { some: { teamId } } }, { raters: { some: { teamId } } }] },
    select: { id: true, email: true },
  });
  const byEmail = new Map(users.map(({ id, email }) => [email, id]));
  return (name) => byEmail.get(name.toLowerCase()) ?? null;
}

export const isRaterOf = ({ rater: name, userId }: NamedRater, rater: Rater) =>
  rater.userId === userId && (userId !== null || rater.name === name);

/** Creates the raters who are new. */
export async function withRaterIds<Label extends NamedRater>(tx: Db, teamId: string, labels: Label[]) {
  const userIds = labels.flatMap(({ userId }) => userId ?? []);
  const names = labels.flatMap(({ rater, userId }) => (userId ? [] : rater));
  const raters = await tx.rater.findMany({
    where: {
      teamId,
      OR: [{ userId: { in: [...new Set(userIds)] } }, { userId: null, name: { in: [...new Set(names)] } }],
    },
  });
  const raterOf = (label: Label) => raters.find((rater) => isRaterOf(label, rater));

  for (const label of labels) {
    if (raterOf(label)) continue;
    const { rater: name, userId } = label;
    raters.push(
      ...(userId
        ? await ratersFor(tx, teamId, [userId])
        : [await tx.rater.create({ data: { teamId, name } })]),
    );
  }
  return labels.map((label) => ({ ...label, raterId: found(raterOf(label), "rater").id }));
}
