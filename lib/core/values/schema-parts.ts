// Inspects a zod schema for the types that it accepts at each place in a value.
import type { z } from "zod";

// `_zod.def` is the interface that zod documents for tools which walk schemas: https://zod.dev/packages/core
type Definition = z.core.$ZodTypes["_zod"]["def"];

export const childOf = (value: unknown, key: PropertyKey): unknown =>
  (value as Record<PropertyKey, unknown> | null | undefined)?.[key];

/** The types that the schema accepts, in the order in which it tries them. Of a union by `kind`, only the value's. */
export function optionsOf(schema: z.core.$ZodType, value: unknown): Definition[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case "optional":
    case "nullable":
    case "default":
    case "prefault":
      return optionsOf(def.innerType, value);
    case "pipe":
      return optionsOf(def.in._zod.def.type === "transform" ? def.out : def.in, value);
    case "union":
      return def.options
        .flatMap((option) => optionsOf(option, value))
        .filter((option) => takesKindOf(option, value));
    default:
      return [def];
  }
}

function takesKindOf(option: Definition, value: unknown): boolean {
  const schema = option.type === "object" && (option.shape.kind as z.ZodType | undefined);
  return !schema || schema.safeParse(childOf(value, "kind")).success;
}

/** The types that `options` accept at one key of the value. A number is an index into a list. */
export function optionsAt(options: Definition[], value: unknown, key: PropertyKey): Definition[] {
  return options.flatMap((option) => {
    const schema = schemaAt(option, key);
    return schema ? optionsOf(schema, childOf(value, key)) : [];
  });
}

function schemaAt(option: Definition, key: PropertyKey): z.core.$ZodType | undefined {
  if (typeof key === "number") return option.type === "array" ? option.element : undefined;
  if (option.type === "record") return option.valueType;
  if (option.type !== "object") return undefined;
  return Object.hasOwn(option.shape, key) ? option.shape[String(key)] : option.catchall;
}
