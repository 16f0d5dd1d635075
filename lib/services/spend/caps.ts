import sql, { type Sql } from "sql-template-tag";
import { conflict, invalid } from "@/lib/core/errors";
import { CAP_NAMES, capBlocks, monthOf, type Cap, type Purpose } from "@/lib/core/spend/spend";
import { isPriced } from "@/lib/engine/calls/charge";
import type { Endpoint } from "@/lib/engine/calls/endpoint";
import type { Db } from "@/lib/platform/database/client";
import { query } from "../query";
import { notify } from "../webhooks/notify";

/** In USD. A null cap means no limit. */
type Allowances = Record<Cap, { cap: number | null; spent: number }>;

/** A condition on `DailySpend`. */
export const inMonth = (month: string) => sql`day BETWEEN ${`${month}-01`} AND ${`${month}-31`}`;

const allowancesSql = (teamId: string) => sql`
  SELECT t."budgetUsd", t."judgeCapUsd", s.*
  FROM "Team" t, LATERAL (
    SELECT coalesce(sum(usd), 0) AS "totalUsd", coalesce(sum(usd) FILTER (WHERE purpose = 'grading'), 0) AS "gradingUsd"
    FROM "DailySpend", LATERAL (SELECT coalesce("costUsd", 0) + coalesce("estimatedUsd", 0) AS usd) counted
    WHERE "teamId" = t.id AND ${inMonth(monthOf(new Date()))}) s
  WHERE t.id = ${teamId}::uuid`;

export async function allowancesOf(db: Db, teamId: string): Promise<Allowances> {
  const [row] = await query<Record<"budgetUsd" | "judgeCapUsd" | "totalUsd" | "gradingUsd", number | null>>(
    db,
    allowancesSql(teamId),
  );
  return {
    budget: { cap: row?.budgetUsd ?? null, spent: row?.totalUsd ?? 0 },
    judge: { cap: row?.judgeCapUsd ?? null, spent: row?.gradingUsd ?? 0 },
  };
}

/** The budget comes first, since it blocks more. */
const CAPS: Cap[] = ["budget", "judge"];

/** A sum of binary fractions can fall just short of a cap that it has reached. */
const ROUNDING_USD = 1e-9;

const isReached = ({ cap, spent }: Allowances[Cap]) => cap !== null && spent >= cap - ROUNDING_USD;

/** Whether a cap is reached, or would be if so much more counted towards it. */
export function wouldReachCapSql(teamId: string, moreUsd: number): Sql {
  const more = moreUsd + ROUNDING_USD;
  return sql`EXISTS (SELECT FROM (${allowancesSql(teamId)}) allowances
    WHERE "totalUsd" + ${more}::float8 >= "budgetUsd" OR "gradingUsd" + ${more}::float8 >= "judgeCapUsd")`;
}

async function firstCap(db: Db, teamId: string, test: typeof isReached): Promise<Cap | null> {
  const allowances = await allowancesOf(db, teamId);
  return CAPS.find((cap) => test(allowances[cap])) ?? null;
}

/** The cap that has been reached. If both have, it is the budget. */
export function reachedCap(db: Db, teamId: string): Promise<Cap | null> {
  return firstCap(db, teamId, isReached);
}

/** `reachedCap` for whatever has changed spend or a cap. Webhooks are told once for each month and amount of a cap. */
export async function notifyOfCaps(tx: Db, teamId: string): Promise<Cap | null> {
  const month = monthOf(new Date());
  const allowances = await allowancesOf(tx, teamId);
  const reached = CAPS.filter((cap) => isReached(allowances[cap]));
  for (const cap of reached) {
    const { cap: capUsd, spent: spentUsd } = allowances[cap];
    const event = { type: "cap.reached", cap, month, capUsd: capUsd ?? 0, spentUsd } as const;
    await notify(tx, teamId, event, `${cap} ${month} ${capUsd}`);
  }
  return reached[0] ?? null;
}

export function capUsedUp(cap: Cap): string {
  return `The team's ${CAP_NAMES[cap]} is used up. An admin can raise it under Usage.`;
}

/** Throws if a cap blocks a call that a person is waiting for, and that therefore cannot be queued. */
export async function checkCaps(db: Db, teamId: string, purpose: Purpose): Promise<void> {
  // Two calls that are stored at once can reach a cap that neither of them sees.
  const cap = await notifyOfCaps(db, teamId);
  if (capBlocks(cap, purpose)) throw conflict(capUsedUp(cap));
}

/** Refuses a model with no price under a cap, since its spend would not be counted. */
export async function checkPriced(
  db: Db,
  teamId: string,
  purpose: Purpose,
  endpoint: Endpoint,
  model: string,
): Promise<void> {
  const cap = isPriced(endpoint, model) ? null : await firstCap(db, teamId, ({ cap }) => cap !== null);
  if (capBlocks(cap, purpose)) {
    throw invalid(
      `${model} has no price on ${endpoint.name}, so the team's ${CAP_NAMES[cap]} could not count it. An admin can enter one, or 0 if it is free.`,
    );
  }
}
