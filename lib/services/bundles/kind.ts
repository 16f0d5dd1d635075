import type { Definition } from "@/lib/core/score/scores";
import type { Bundle, BundleKind, Reconciliation } from "@/lib/core/suite/bundle";
import type { Db } from "@/lib/platform/database/client";
import type { Context } from "../use-case";

/** A resource as it stands. Any change to it changes one of these. */
export interface Current {
  id: string;
  name: string;
  revision: number;
  archivedAt: Date | null;
}

/** What an object of the bundle is once it is committed. */
export interface Committed {
  id: string;
  revision: number;
  snapshotId?: string;
}

export type Write = (tx: Db, landed: (key: string) => Committed) => Promise<Committed>;

export interface Step {
  /** Set where the resource already is what the bundle says. */
  same?: Committed;
  /** What the write depends on besides the file and the resource, such as where a connection points. */
  depends?: unknown;
  notes?: string[];
  /** For the objects that refer to this one. */
  definition?: Definition;
  caseIds?: Set<string>;
  datasetKey?: string;
  /** Does what can be done out of sight, and gives the write that belongs in the one transaction. */
  prepare(onFailure: (undo: () => Promise<void>) => void): Promise<Write>;
}

export type Planned = Step & { kind: BundleKind; current: Current | null };

export interface BundleContext {
  context: Context;
  bindings: Reconciliation["bindings"];
  /** An earlier object of the bundle. It refuses a key that names none of this kind. */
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
