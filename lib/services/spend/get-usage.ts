import sql from "sql-template-tag";
import { z } from "zod";
import { addCosts, monthOf, type Cost } from "@/lib/core/spend/spend";
import { sum } from "@/lib/core/stats/moments";
import type { CallPurpose } from "@/lib/platform/database/client";
import { query } from "../query";
import { useCase } from "../use-case";
import { allowancesOf, inMonth, reachedCap } from "./caps";
import { capsVersion } from "./set-caps";

interface Row extends Cost {
  day: number;
  purpose: CallPurpose;
  connection: string | null;
  model: string | null;
  inputTokens: number | null;
  outputTokens: number | null;
}

const tokensOf = (rows: Row[], key: "inputTokens" | "outputTokens") =>
  rows.some((row) => row[key] !== null) ? sum(rows.map((row) => row[key] ?? 0)) : null;

/** One month's calls, by day and by model. A connection's test counts as generation. */
export const getUsage = useCase({
  permission: "evaluation.read",
  input: z.strictObject({
    month: z
      .string()
      .regex(/^2\d{3}-(0[1-9]|1[0-2])$/)
      .optional()
      .catch(undefined),
  }),
  async run({ month: wanted }, { db, teamId }) {
    const now = monthOf(new Date());
    const month = wanted ?? now;
    const start = new Date(`${month}-01T00:00:00Z`);
    const end = new Date(Date.UTC(start.getUTCFullYear(), start.getUTCMonth() + 1));

    const rows = await query<Row>(
      db,
      sql`
      SELECT right(day, 2)::int AS day, purpose::text, n.name AS connection, nullif(model, '') AS model,
        calls, unpriced, "costUsd", "inputTokens", "outputTokens"
      FROM "DailySpend" s LEFT JOIN "Connection" n ON n.id::text = s."connectionId"
      WHERE s."teamId" = ${teamId}::uuid AND ${inMonth(month)} AND calls > 0`,
    );

    const byPurpose = (some: Row[]) => ({
      generation: addCosts(some.filter(({ purpose }) => purpose !== "grading")),
      grading: addCosts(some.filter(({ purpose }) => purpose === "grading")),
    });
    const keyOf = ({ purpose, connection, model }: Row) => JSON.stringify([purpose, connection, model]);
    const models = [...new Map(rows.map((row) => [keyOf(row), row]))].map(
      ([key, { purpose, connection, model }]) => {
        const own = rows.filter((row) => keyOf(row) === key);
        return {
          key,
          purpose,
          connection,
          model,
          ...addCosts(own),
          inputTokens: tokensOf(own, "inputTokens"),
          outputTokens: tokensOf(own, "outputTokens"),
        };
      },
    );

    const team = await db.team.findUniqueOrThrow({ where: { id: teamId } });
    const months = [];
    for (
      const day = new Date(`${now}-01T00:00:00Z`);
      monthOf(day) >= monthOf(team.createdAt);
      day.setUTCMonth(day.getUTCMonth() - 1)
    )
      months.push(monthOf(day));

    return {
      month,
      months,
      groupCallLimit: team.groupCallLimit,
      capsVersion: capsVersion(team),
      totals: byPurpose(rows),
      days: Array.from({ length: new Date(end.getTime() - 1).getUTCDate() }, (_, index) =>
        byPurpose(rows.filter(({ day }) => day === index + 1)),
      ),
      models: models.sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.calls - a.calls),
      allowances: await allowancesOf(db, teamId),
      reached: await reachedCap(db, teamId),
    };
  },
});
