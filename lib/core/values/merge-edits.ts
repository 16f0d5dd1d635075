/** A field that someone else changed while the form was being edited. */
export interface OtherChange {
  /** Dotted, as a form names its fields. */
  path: string;
  value: unknown;
  /** Both people changed the field, to different values. The merge keeps this user's. */
  clashes: boolean;
}

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const fieldOf = (value: unknown, key: string) =>
  isFields(value) && Object.hasOwn(value, key) ? value[key] : undefined;

const keysOf = (...values: unknown[]) => [
  ...new Set(values.flatMap((value) => (isFields(value) ? Object.keys(value) : []))),
];

/** A form fills in a missing value with its control's empty value, which does not count as a change. */
function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (isFields(value)) return Object.values(value).every(isEmpty);
  return value === undefined || value === null || value === "" || value === false;
}

export function sameValues(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => sameValues(item, b[index]));
  if (isFields(a) && isFields(b))
    return keysOf(a, b).every((key) => sameValues(fieldOf(a, key), fieldOf(b, key)));
  return a === b || (isEmpty(a) && isEmpty(b));
}

/**
 * Lays the edits that led from `base` to `mine` over `theirs`, field by field. A list counts as one field, since
 * its items have no identity.
 */
export function mergeEdits<Values>(base: Values, mine: Values, theirs: Values) {
  const others: OtherChange[] = [];

  function merge(base: unknown, mine: unknown, theirs: unknown, path: string[]): unknown {
    const sides = [base, mine, theirs];
    if (sides.some(isFields) && sides.every((side) => isFields(side) || side === undefined)) {
      const entries = keysOf(...sides)
        .map((key) => [
          key,
          merge(fieldOf(base, key), fieldOf(mine, key), fieldOf(theirs, key), [...path, key]),
        ])
        .filter(([, value]) => value !== undefined);
      const isKept = entries.length > 0 || (mine !== undefined && theirs !== undefined);
      return isKept ? Object.fromEntries(entries) : undefined;
    }

    const isEdited = !sameValues(base, mine);
    if (!sameValues(base, theirs) && !sameValues(mine, theirs))
      others.push({ path: path.join("."), value: theirs, clashes: isEdited });
    return isEdited ? mine : theirs;
  }

  return { merged: merge(base, mine, theirs, []) as Values, others };
}
