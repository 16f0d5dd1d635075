import type { Sql } from "sql-template-tag";
import { hashOf } from "@/lib/files/content-hash";
import type { Db } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";

/** Runs a statement that was put together from parts. Prisma's own parts would bring its client into every page. */
export function query<Row>(db: Db, { text, values }: Sql): Promise<Row[]> {
  return db.$queryRawUnsafe<Row[]>(text, ...values);
}

/**
 * For a run's commits, a third of whose work is otherwise Prisma's and the planner's. Only the embedded database keeps
 * the statement, as a pooler in front of PostgreSQL may not.
 */
export async function frequentQuery<Row extends object>({ text, values }: Sql): Promise<Row[]> {
  const { pool, isEmbedded } = runtime();
  const name = isEmbedded ? hashOf(text).slice(0, 32) : undefined;
  return (await pool.query<Row>({ name, text, values })).rows;
}

/** A kept plan suits the tables as they were, and nothing tells the embedded database that they have grown. */
export async function discardQueryPlans(): Promise<void> {
  const { pool, isEmbedded } = runtime();
  if (isEmbedded) await pool.query("DISCARD PLANS");
}
