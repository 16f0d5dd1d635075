import type { Definition } from "@/lib/core/score/scores";
import type { Bundle, BundleKind, Reconciliation } from "@/lib/core/suite/bundle";
import type { Db } from "@/lib/platform/database/client";
import type { Context } from "../use-case";

/** A resource's current state. Any change to the resource changes one of these fields. */
export interface Current {
  id: string;
  name: string;
  revision: number;
  archivedAt: Date | null;
}

export interface Committed {
  id: string;
  revision: number;
  snapshotId?: string;
}

export type Write = (tx: Db, landed: (key: string) => Committed) => Promise<Committed>;

export interface Step {
  /** Set if the resource already matches the bundle. */
  same?: Committed;
  /** What the write depends on besides the file and the resource, such as where a connection points. */
  depends?: unknown;
  notes?: string[];
  /** For other objects of the bundle that refer to this one. */
  definition?: Definition;
  caseIds?: Set<string>;
  datasetKey?: string;
  /** Stages what it can without showing it to readers, and returns the write for the bundle's one transaction. */
  prepare(onFailure: (undo: () => Promise<void>) => void): Promise<Write>;
}

export type Planned = Step & { kind: BundleKind; current: Current | null };

export interface BundleContext {
  context: Context;
  bindings: Reconciliation["bindings"];
  /** Finds an earlier object of the bundle, and throws if the key names none of this kind. */
  planned(kind: BundleKind, key: string, field: string): Planned;
  has(kind: BundleKind, key: string): boolean;
}

/** How one kind of object is found, compared and written. */
export interface Kind<Item> {
  find(
    db: Db,
    where: { teamId: string; id?: string; name?: string },
    item: Item,
    around: BundleContext,
  ): Promise<Current | null>;
  plan(item: Item, current: Current | null, around: BundleContext): Promise<Step>;
}

export type KindOf<Name extends BundleKind> = Kind<Bundle[Name][number]>;

export function currentOf(
  row: (Omit<Current, "revision"> & { versions: { version: number }[] }) | null,
): Current | null {
  return (
    row && { id: row.id, name: row.name, archivedAt: row.archivedAt, revision: row.versions[0]?.version ?? 0 }
  );
}
