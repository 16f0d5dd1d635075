"use client";

import { useState } from "react";
import { listOf } from "@/lib/core/values/text";
import { API_ROOT } from "@/lib/core/web/api";
import { Badge } from "../ui/badge";
import { Labelled } from "../ui/value";
import { SchemaFields, type JsonSchema, type Schemas } from "./schema-fields";

type Content = Record<string, { schema?: JsonSchema }>;

export interface DocumentedOperation {
  operationId: string;
  method: string;
  path: string;
  tags: string[];
  summary: string;
  description: string;
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema: JsonSchema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content: Content }>;
}

function Details({ operation: { description, parameters = [], requestBody, responses }, schemas }: Props) {
  const query = parameters.filter((parameter) => parameter.in === "query");
  const [status, { content = {} } = {}] = Object.entries(responses)[0] ?? [];
  const parts: Record<string, JsonSchema | undefined> = {
    Query:
      query.length === 0
        ? undefined
        : {
            properties: Object.fromEntries(
              query.map(({ name, schema, description }) => [name, { ...schema, description }]),
            ),
            required: query.filter(({ required }) => required).map(({ name }) => name),
          },
    Body: requestBody?.content["application/json"]?.schema,
    [`Reply, ${status}`]: content["application/json"]?.schema,
  };

  return (
    <div className="grid grid-cols-1 gap-4 px-4 pt-1 pb-4 lg:grid-cols-2">
      <p className="col-span-full text-muted">{description}</p>
      {Object.entries(parts).map(
        ([label, schema]) =>
          schema && (
            <Labelled key={label} label={label}>
              <SchemaFields schema={schema} schemas={schemas} />
            </Labelled>
          ),
      )}
      {!content["application/json"]?.schema && (
        <Labelled label="Reply">A file: {listOf(Object.keys(content))}.</Labelled>
      )}
    </div>
  );
}

interface Props {
  operation: DocumentedOperation;
  schemas: Schemas;
}

export function OperationItem(props: Props) {
  const { method, path, summary } = props.operation;
  const [isOpen, setOpen] = useState(false);

  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="flex min-h-8 list-none flex-wrap items-center gap-x-3 px-4 py-1 -outline-offset-2 hover:bg-raised/60">
        <Badge
          tone={method === "get" ? "neutral" : "accent"}
          className="w-14 justify-center font-mono uppercase"
        >
          {method}
        </Badge>
        <code className="min-w-0 flex-1 basis-48 text-xs wrap-anywhere lg:w-104 lg:flex-none lg:basis-auto">
          {path.replace(API_ROOT, "")}
        </code>
        <span className="min-w-0 flex-1 basis-64 text-muted">{summary}</span>
      </summary>
      {isOpen && <Details {...props} />}
    </details>
  );
}
