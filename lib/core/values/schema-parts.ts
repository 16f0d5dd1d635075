// Looks inside a zod schema, for what it takes at each place of a value.
import type { z } from "zod";

type Definition = z.core.$ZodTypes["_zod"]["def"];

export const childOf = (value: unknown, key: PropertyKey): unknown =>
  (value as Record<PropertyKey, unknown> | null | undefined)?.[key];

/** What the schema takes, in the order in which it tries them. Where `value` names a kind, only that kind. */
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
    case "union": {
      const kind = childOf(value, "kind") as string;
      return def.options
        .filter((option) => option._zod.propValues?.kind?.has(kind) ?? true)
        .flatMap((option) => optionsOf(option, value));
    }
    default:
      return [def];
  }
}

/** What those options take at one key of the value. A number is an index into a list. */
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
