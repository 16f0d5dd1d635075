import type { AgentConfig } from "@/lib/core/agent/schema";
import { connectionAddress, connectionsOf, mapConnections } from "@/lib/core/connection/config-connections";
import { AppError } from "@/lib/core/errors";
import type { EvaluatorConfig } from "@/lib/core/evaluator/schema";
import type { Connection, Db } from "@/lib/platform/database/client";
import { found } from "../use-case";
import { findConnection } from "./endpoints";

/** The sample bot moves with the server's port, and is the same bot wherever it is. */
export function addressOf(connection: Connection): string {
  return connection.sample ? "sample" : connectionAddress(connection);
}

/** Ties a snapshot's or an evaluator version's configuration to its connections, as they are now. */
export async function pinConnections<Config extends AgentConfig | EvaluatorConfig>(
  db: Db,
  teamId: string,
  given: Config,
) {
  const references = connectionsOf(given);
  const connections: Connection[] = [];
  for (const reference of references) connections.push(await findConnection(db, teamId, reference));

  const namedBy = (name: (connection: Connection) => string) =>
    mapConnections(given, (reference) =>
      name(found(connections[references.indexOf(reference)], "connection")),
    );

  return {
    /** The configuration with connections given by address, whatever their names and ids. */
    identity: namedBy(addressOf),
    columns: {
      config: JSON.stringify(namedBy(({ id }) => id)),
      connectionId: connections[0]?.id ?? null,
      addresses: JSON.stringify(
        Object.fromEntries(connections.map((connection) => [connection.id, addressOf(connection)])),
      ),
    },
  };
}

/** The one of these connections, if any, that no longer points where it did when it was pinned. */
export function movedConnection(
  { addresses }: { addresses: string },
  connections: Connection[],
): Connection | undefined {
  const pinned = JSON.parse(addresses) as Record<string, string>;
  return connections.find(
    (connection) => connection.id in pinned && pinned[connection.id] !== addressOf(connection),
  );
}

export class MovedError extends AppError {
  constructor(name: string) {
    super(
      "invalid_request",
      `${name} has moved to another address since this was set up. Use the newest snapshot or version instead.`,
    );
  }
}

export async function checkAddresses(db: Db, pinned: { teamId: string; addresses: string }): Promise<void> {
  const moved = movedConnection(pinned, await db.connection.findMany({ where: { teamId: pinned.teamId } }));
  if (moved) throw new MovedError(moved.name);
}
