import { z } from "zod";
import { createDocument, type ZodOpenApiOperationObject, type ZodOpenApiPathsObject } from "zod-openapi";
import { SECTIONS } from "@/app/_api/operations";
import { hasBody, parameterNames } from "@/app/_api/read-input";
import { PREFIXES } from "@/lib/core/people/token";
import { id } from "@/lib/core/values/schemas";
import { capitalized, listOf } from "@/lib/core/values/text";
import { API_ROOT, errorReply } from "@/lib/core/web/api";
import type { Operation } from "./operation";

const teamId = id.optional().describe("The token's team. Any other is refused.");

/** Splits an operation's input fields into path, query and body. */
export function partsOf(operation: Operation) {
  const fields = Object.entries(operation.input.shape);
  const inPath = parameterNames(operation);
  const part = (isPath: boolean) =>
    Object.fromEntries(fields.filter(([name]) => inPath.includes(name) === isPath));
  return { path: z.object(part(true)), rest: z.strictObject({ teamId, ...part(false) }) };
}

export function operationId({ method, path }: Operation): string {
  const words = path
    .replace(API_ROOT, "")
    .replace(/\{\w+\}/g, "one")
    .split(/[^a-z\d]+/i);
  return method.toLowerCase() + words.map(capitalized).join("");
}

function describe(operation: Operation, tag: string): ZodOpenApiOperationObject {
  const { summary, permissions, reply, status = 200 } = operation;
  const { path, rest } = partsOf(operation);
  const json = (schema: z.ZodType) => ({ "application/json": { schema } });

  return {
    operationId: operationId(operation),
    tags: [tag],
    summary,
    description: permissions.length > 0 ? `Needs ${listOf(permissions)}.` : "Any live token may ask.",
    requestParams: hasBody(operation) ? { path } : { path, query: rest },
    ...(hasBody(operation) && { requestBody: { content: json(rest) } }),
    responses: {
      [status]: {
        description: "Done.",
        content: Array.isArray(reply) ? Object.fromEntries(reply.map((type) => [type, {}])) : json(reply),
      },
      default: { description: "Refused or failed.", content: json(errorReply) },
    },
  };
}

export function openApiDocument() {
  const paths: ZodOpenApiPathsObject = {};
  for (const [tag, operations] of Object.entries(SECTIONS)) {
    for (const operation of operations)
      paths[operation.path] = {
        ...paths[operation.path],
        [operation.method.toLowerCase()]: describe(operation, tag),
      };
  }

  return createDocument({
    openapi: "3.1.0",
    info: { title: "Assay", version: "1" },
    servers: [{ url: "/" }],
    security: [{ token: [] }],
    components: {
      securitySchemes: {
        token: {
          type: "http",
          scheme: "bearer",
          description: `A token that starts with ${PREFIXES.management}.`,
        },
      },
    },
    tags: Object.keys(SECTIONS).map((name) => ({ name })),
    paths,
  });
}
