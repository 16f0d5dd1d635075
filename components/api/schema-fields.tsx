export interface JsonSchema {
  $ref?: string;
  type?: string;
  format?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
}

export type Schemas = Record<string, JsonSchema>;

function resolve(schema: JsonSchema, schemas: Schemas): JsonSchema {
  const name = schema.$ref?.split("/").at(-1) ?? "";
  // zod names its recursive schema for "any JSON" with a leading `__`. Following it would never end.
  return name.startsWith("__") ? {} : (schemas[name] ?? schema);
}

function typeOf(given: JsonSchema, schemas: Schemas): string {
  const schema = resolve(given, schemas);
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return [...new Set(choices.map((choice) => typeOf(choice, schemas)))].join(" | ");
  if (schema.enum ?? "const" in schema)
    return (schema.enum ?? [schema.const]).map((value) => JSON.stringify(value)).join(" | ");
  if (schema.items) return `list of ${typeOf(schema.items, schemas)}`;
  return schema.format ?? schema.type ?? "any JSON";
}

/** The object schemas that a value, or each item of a list, can have. */
function objectsIn(given: JsonSchema, schemas: Schemas): JsonSchema[] {
  const schema = resolve(given, schemas);
  const inner = schema.anyOf ?? schema.oneOf ?? (schema.items ? [schema.items] : []);
  return schema.properties ? [schema] : inner.flatMap((item) => objectsIn(item, schemas));
}

export function SchemaFields({ schema, schemas }: { schema: JsonSchema; schemas: Schemas }) {
  return objectsIn(schema, schemas).map(({ properties = {}, required = [] }, index) => (
    <ul key={index} className="grid grid-cols-1 gap-1 border-l pl-3">
      {index > 0 && <li className="text-xs font-medium text-muted">or</li>}
      {Object.entries(properties).map(([name, field]) => (
        <li key={name} className="grid grid-cols-1 gap-1 wrap-anywhere">
          <div>
            <code className="text-xs font-medium">{name}</code>{" "}
            <span className="text-xs text-muted">
              {typeOf(field, schemas)}
              {field.default !== undefined
                ? `, by default ${JSON.stringify(field.default)}`
                : !required.includes(name) && ", optional"}
            </span>
            {field.description && <p className="text-xs text-muted">{field.description}</p>}
          </div>
          <SchemaFields schema={field} schemas={schemas} />
        </li>
      ))}
    </ul>
  ));
}
