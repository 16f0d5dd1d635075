import { z } from "zod";
import { streamOf } from "@/app/_support/http";
import type { Permission } from "@/lib/core/people/permissions";
import { stringifyJson } from "@/lib/core/values/json";
import { id } from "@/lib/core/values/schemas";
import { API_ROOT } from "@/lib/core/web/api";
import { writeJsonList } from "@/lib/files/write-table";
import type { TokenHolder } from "@/lib/services/people/token-holder";
import type { UseCase } from "@/lib/services/use-case";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

interface Description<Input extends z.ZodObject> {
  /** A method and a path, such as `GET /agents/{agentId}`. */
  at: `${Method} /${string}`;
  summary: string;
  /** The use cases that it calls. Their permissions are checked before anything else is looked at. */
  uses: { permissions: readonly Permission[] }[];
  /** The path's parameters, with the query of a GET or a DELETE, or else the body. */
  input: Input;
  status?: 201;
  /** In place of the usual limit on its body. */
  maxBodyBytes?: number;
  /** The API's names for input fields that the use cases name differently. */
  fields?: Record<string, string>;
}

export interface Operation extends Omit<Description<z.ZodObject>, "at" | "uses"> {
  method: Method;
  path: string;
  permissions: Permission[];
  /** The JSON that it answers with, or else the media types of its file. */
  reply: z.ZodType | string[];
  respond(input: never, caller: TokenHolder): Promise<Response>;
}

type Handler<Input extends z.ZodObject, Output> = (
  input: z.output<Input>,
  caller: TokenHolder,
) => Promise<Output>;

function operation<Input extends z.ZodObject>(
  { at, uses, ...rest }: Description<Input>,
  reply: Operation["reply"],
  respond: Handler<Input, Response>,
): Operation {
  const [method, path] = at.split(" ") as [Method, string];
  const permissions = [...new Set(uses.flatMap((use) => use.permissions))];
  return {
    ...rest,
    method,
    path: path.startsWith("/api/") ? path : API_ROOT + path,
    permissions,
    reply,
    respond,
  };
}

/** The `uses` and `run` of an operation that passes its input to one use case as it is. */
export function calling<Input, Output>(target: UseCase<Input, Output>) {
  return { uses: [target], run: (input: Input, caller: TokenHolder) => target(caller, input) };
}

export function jsonReply(body: unknown, status = 200): Response {
  return new Response(stringifyJson(body), { status, headers: { "content-type": "application/json" } });
}

/** Answers `{data}`. The schema drops whatever it does not name, so nothing undocumented leaves. */
export function route<Input extends z.ZodObject, Data extends z.ZodType>({
  data,
  run,
  ...description
}: Description<Input> & { data: Data; run: Handler<Input, z.input<Data>> }): Operation {
  return operation(description, z.object({ data }), async (input, caller) =>
    jsonReply({ data: data.parse(await run(input, caller)) }, description.status),
  );
}

/** An operation that changes something and replies with no data. */
export function command<Input extends z.ZodObject>({
  run,
  ...description
}: Description<Input> & { run: Handler<Input, unknown> }): Operation {
  return route({
    ...description,
    data: z.null(),
    run: (input, caller) => run(input, caller).then(() => null),
  });
}

export function archiving(
  noun: string,
  path: `/${string}`,
  archive: UseCase<{ id: string; archived: boolean }, unknown>,
): Operation {
  return command({
    at: `PATCH ${path}/{id}`,
    summary: `Archive or restore ${noun}`,
    input: z.strictObject({ id, archived: z.boolean() }),
    ...calling(archive),
  });
}

export function listing<Input extends z.ZodObject, Row extends z.ZodType>({
  row,
  run,
  ...description
}: Description<Input> & {
  row: Row;
  run: Handler<Input, { rows: z.input<Row>[]; next: string | undefined }>;
}): Operation {
  const reply = z.object({ data: z.array(row), nextCursor: z.string().nullable() });
  return operation(description, reply, async (input, caller) => {
    const { rows, next } = await run(input, caller);
    return jsonReply(reply.parse({ data: rows, nextCursor: next ?? null }));
  });
}

/** An operation whose reply is streamed. */
export function streaming<Input extends z.ZodObject>({
  reply,
  run,
  ...description
}: Description<Input> & { reply: Operation["reply"]; run: Handler<Input, Response> }): Operation {
  return operation(description, reply, run);
}

/** Streams `{data}`, filling the empty list that is its last field, `depth` objects down, from `batches`. */
export function streamedList(data: object, depth: number, batches: AsyncIterable<unknown[]>): Response {
  const after = "}".repeat(depth + 1);
  const before = stringifyJson({ data }).slice(0, -`[]${after}`.length);
  return new Response(streamOf(writeJsonList(before, batches, (item) => item, after)), {
    headers: { "content-type": "application/json" },
  });
}
