import { AppError } from "@/lib/core/errors";
import { settingsHash } from "@/lib/files/content-hash";

/** A hash of all that a form edits. The form sends it back as `basedOn`. */
export const editVersion = (edited: object): string => settingsHash(edited).slice(0, 16);

/**
 * Refuses an edit that began on an older copy. Call it with the row locked. An API client that names no version
 * overwrites whatever is there.
 */
export function refuseIfChanged(basedOn: string | undefined, current: string, message?: string): void {
  if (basedOn !== undefined && basedOn !== current) throw new AppError("revision_conflict", message);
}
