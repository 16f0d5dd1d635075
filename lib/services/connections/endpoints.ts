import { AppError, invalid } from "@/lib/core/errors";
import { id } from "@/lib/core/schemas/common";
import type { ModelListing } from "@/lib/core/schemas/connection";
import type { FindEndpoint } from "@/lib/engine/agents/create-agent";
import type { Endpoint } from "@/lib/engine/calls/endpoint";
import type { Connection, Db } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";
import { found } from "../use-case";

/** By id or by name. */
export async function findConnection(db: Db, teamId: string, reference: string): Promise<Connection> {
  const where = id.safeParse(reference).success ? { id: reference } : { name: reference };
  return found(await db.connection.findFirst({ where: { teamId, ...where } }), "connection");
}

/** What a snapshot pins. The sample bot moves with the server's port, and is the same bot wherever it is. */
export function addressOf(connection: Connection): string {
  return connection.sample ? "sample" : `${connection.kind} ${connection.baseUrl}`;
}

/** Refuses a snapshot or an evaluator version whose connection no longer points where it did. */
export async function checkAddress(
  db: Db,
  pinned: { teamId: string; connectionId: string | null; address: string | null },
): Promise<void> {
  const connection =
    pinned.connectionId === null ? null : await findConnection(db, pinned.teamId, pinned.connectionId);
  if (connection && addressOf(connection) !== pinned.address) {
    throw invalid(
      `${connection.name} has moved to another address since this was set up, so this cannot go on. Launch a new experiment.`,
    );
  }
}

export function modelsOf(connection: Connection): ModelListing[] {
  return JSON.parse(connection.models) as ModelListing[];
}

export function keyOf({ name, secret }: Connection): string {
  const key = secret === null ? "" : runtime().secrets.decrypt(secret);
  if (key !== undefined) return key;
  throw new AppError(
    "unavailable",
    `The key of ${name} was saved under another ASSAY_SECRET. Restore that, or enter the key again.`,
  );
}

export function endpointFinder(db: Db, teamId: string): FindEndpoint {
  return async (reference): Promise<Endpoint> => {
    const connection = await findConnection(db, teamId, reference);
    const { id, name, kind, baseUrl, timeoutSeconds, archivedAt } = connection;
    if (archivedAt) throw invalid(`The connection ${name} is archived. An admin can restore it.`);
    return {
      id,
      name,
      kind,
      baseUrl,
      timeoutSeconds,
      apiKey: keyOf(connection),
      models: modelsOf(connection),
    };
  };
}

/** What may be shown of a connection: everything but its key. */
export function describeConnection(connection: Connection) {
  const { id, name, kind, baseUrl, timeoutSeconds, sample, secret, archivedAt } = connection;
  return {
    id,
    name,
    kind,
    baseUrl,
    timeoutSeconds,
    sample,
    hasKey: secret !== null,
    archived: archivedAt !== null,
    models: modelsOf(connection),
  };
}

/** A saved key is never sent to an address other than the one that it was entered for. */
export function checkKeyMayStay(saved: Connection, { baseUrl }: { baseUrl: string }): void {
  if (saved.secret !== null && saved.baseUrl !== baseUrl)
    throw invalid("The address changed, so enter the key again.", "apiKey");
}
