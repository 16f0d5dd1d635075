import { posix } from "node:path";

/** Agents often give a workspace's file by its whole path, which differs for each attempt. */
const nameOf = (path: string) => posix.normalize(path).replace(/^\/.*?\/workspace\//, "");

/** Every text that a file is known to have had during an attempt, so that a script which is run can be read. */
export class KnownFiles {
  private readonly versions = new Map<string, Set<string>>();

  add(path: string, text: string): void {
    const name = nameOf(path);
    this.versions.set(name, (this.versions.get(name) ?? new Set<string>()).add(text));
  }

  versionsOf(path: string): string[] {
    return [...(this.versions.get(nameOf(path)) ?? [])];
  }
}
