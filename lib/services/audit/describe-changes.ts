import { quote } from "@/lib/core/values/text";

/** Each setting's shown value, keyed by what a sentence calls it. An unset one is omitted or undefined. */
export type Settings = Record<string, string | undefined>;

/** A phrase for each setting that differs, such as "the monthly budget from $50.00 to none". */
export function describeChanges(before: Settings, after: Settings): string[] {
  return Object.keys({ ...before, ...after })
    .filter((name) => before[name] !== after[name])
    .map((name) => `${name} from ${before[name] ?? "none"} to ${after[name] ?? "none"}`);
}

interface Saved {
  name: string;
  /** Such as "snapshot #2". */
  version: string;
}

/** The audit entry for saving a versioned item, whose versions hold the old settings. `before` is null for a new one. */
export function describeSave(noun: string, before: Saved | null, { name, version }: Saved): string {
  const oldName = before && before.name !== name ? ` (was ${quote(before.name)})` : "";
  const oldVersion = before && before.version !== version ? ` (was ${before.version})` : "";
  return `Saved the ${noun} ${quote(name)}${oldName}, at ${version}${oldVersion}`;
}
