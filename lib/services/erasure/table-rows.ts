// Reads and rewrites the rows of any table in the inventory, a page at a time.
import sql, { empty, join, raw, type Sql } from "sql-template-tag";
import type { Db } from "@/lib/platform/database/client";
import { yieldToRequests } from "@/lib/platform/foreground";
import { query } from "../query";

export interface Row {
  /** JSON: the columns of the primary key. */
  rowKey: string;
  [column: string]: unknown;
}

export interface RowChange {
  row: Row;
  /** Null deletes the row. */
  values: Record<string, unknown> | null;
}

const PAGE = { rows: 500, bytes: 2 * 2 ** 20 };

const quoted = (name: string) => raw(`"${name}"`);

const columnsOf = (alias: string, names: string[]) => join(names.map((name) => raw(`${alias}."${name}"`)));

interface Layout {
  keys: string[];
  /** The columns whose size can be read without reading them. */
  measured: string[];
}

const layouts = new Map<string, Layout>();

async function layoutOf(db: Db, table: string): Promise<Layout> {
  const known = layouts.get(table);
  if (known) return known;

  const columns = await db.$queryRaw<{ name: string; isKey: boolean; isMeasured: boolean }[]>`
    SELECT attname::text AS name, attnum = ANY(indkey) AS "isKey", atttypid IN ('text'::regtype, 'bytea'::regtype) AS "isMeasured"
    FROM pg_attribute JOIN pg_index ON indrelid = attrelid AND indisprimary
    WHERE attrelid = quote_ident(${table})::regclass AND attnum > 0 AND NOT attisdropped
    ORDER BY array_position(indkey::int2[], attnum)`;
  const namesOf = (flag: "isKey" | "isMeasured") =>
    columns.filter((column) => column[flag]).map(({ name }) => name);
  const layout = { keys: namesOf("isKey"), measured: namesOf("isMeasured") };
  layouts.set(table, layout);
  return layout;
}

interface RowQuery {
  table: string;
  /** A condition in which the table is called `t`. */
  where: Sql;
  /** A row in which all of these are NULL is passed over. */
  columns: string[];
  alsoRead: string[];
  /** An index finds the rows. The planner would rather read the whole table in the order of its key. */
  isIndexed?: boolean;
}

export async function* pagesOf(db: Db, { table, where, columns, alsoRead, isIndexed }: RowQuery) {
  const { keys, measured } = await layoutOf(db, table);
  const key = columnsOf("t", keys);
  const keyJson = raw(`json_build_object(${keys.map((name) => `'${name}', t."${name}"`).join(", ")})::text`);
  const sizes = columns.filter((name) => measured.includes(name));
  const size = raw(
    ["0", ...sizes.map((name) => `coalesce(octet_length(t."${name}"), 0)::bigint`)].join(" + "),
  );
  const read = [...new Set([...columns, ...alsoRead])];

  let after = empty;
  for (;;) {
    const rows = await query<Row & { rowsLeft: number }>(
      db,
      sql`
      SELECT ${keyJson} AS "rowKey", "rowsLeft", ${columnsOf("t", read)} FROM (
        SELECT *, (count(*) OVER ())::int AS "rowsLeft", sum(${size}) OVER (ORDER BY ${key}) - (${size}) AS "bytesBefore" FROM (
          SELECT * FROM (
            SELECT * FROM ${quoted(table)} t WHERE ${where} AND num_nonnulls(${columnsOf("t", columns)}) > 0 ${after}
            ${isIndexed ? sql`OFFSET 0` : empty}) t
          ORDER BY ${key} LIMIT ${PAGE.rows}) t) t
      WHERE "bytesBefore" < ${PAGE.bytes} ORDER BY ${key}`,
    );
    const last = rows.at(-1);
    if (!last) return;
    yield rows as Row[];
    if (rows.length === last.rowsLeft && rows.length < PAGE.rows) return;

    const lastKey = sql`json_populate_record(NULL::${quoted(table)}, ${last.rowKey}::text::json)`;
    after = sql`AND (${key}) > (SELECT ${columnsOf("k", keys)} FROM ${lastKey} k)`;
    if (!isIndexed) await yieldToRequests();
  }
}

/** A row that someone has changed since it was read is left as it is. */
export async function applyChanges(db: Db, table: string, changes: RowChange[]): Promise<void> {
  const { keys } = await layoutOf(db, table);
  const isSameRow = sql`(${columnsOf("t", keys)}) = (${columnsOf("k", keys)})`;
  const keyOf = ({ row }: RowChange) => JSON.parse(row.rowKey) as object;

  const deleted = changes.filter(({ values }) => !values).map(keyOf);
  if (deleted.length > 0)
    await query(
      db,
      sql`DELETE FROM ${quoted(table)} t
      USING json_populate_recordset(NULL::${quoted(table)}, ${JSON.stringify(deleted)}::text::json) k WHERE ${isSameRow}`,
    );

  const columns = [...new Set(changes.flatMap(({ values }) => Object.keys(values ?? {})))];
  if (columns.length === 0) return;
  const pairs = changes.flatMap((change) => {
    const { row, values } = change;
    const old = Object.fromEntries(Object.keys(values ?? {}).map((name) => [name, row[name]]));
    return values ? [[{ ...keyOf(change), ...old }, values]] : [];
  });
  await query(
    db,
    sql`
    UPDATE ${quoted(table)} t
    SET (${join(columns.map(quoted))}) = (SELECT ${columnsOf("n", columns)} FROM json_populate_record(t, pair -> 1) n)
    FROM json_array_elements(${JSON.stringify(pairs)}::text::json) pair, json_populate_record(NULL::${quoted(table)}, pair -> 0) k
    WHERE ${isSameRow} AND t IS NOT DISTINCT FROM json_populate_record(t, pair -> 0)`,
  );
}
