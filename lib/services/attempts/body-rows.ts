import sql, { type Sql } from "sql-template-tag";
import type { AttemptBody } from "@/lib/platform/database/client";

/** JSON text is never empty and has no line break, so it need not be escaped and parsed once more on its way. */
const listSql = (texts: (string | null)[]) =>
  sql`unnest(string_to_array(${texts.join("\n")}::text, chr(10), ''))`;

/** An `INSERT` of the bodies, to which a `WHERE` may be added. */
export function insertBodiesSql(bodies: AttemptBody[]): Sql {
  const short = bodies.map(({ output, context, trace, ...columns }) => columns);
  const long = (column: "output" | "context" | "trace") => listSql(bodies.map((body) => body[column]));
  return sql`
    INSERT INTO "AttemptBody" ("attemptId", "teamId", preview, error, "sealedSecrets", output, context, trace)
    SELECT * FROM ROWS FROM (
      json_to_recordset(${JSON.stringify(short)}::text::json)
        AS ("attemptId" uuid, "teamId" uuid, preview text, error text, "sealedSecrets" text),
      ${long("output")}, ${long("context")}, ${long("trace")})`;
}
