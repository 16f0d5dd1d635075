import type { ModelListing } from "@/lib/core/connection/prices";
import { isConnectionKind, unknownKindMessage } from "@/lib/core/connection/schema";
import { invalid } from "@/lib/core/errors";
import { id } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import type { Endpoint, FindEndpoint } from "@/lib/engine/calls/endpoint";
import type { Connection, Database, Db } from "@/lib/platform/database/client";
import { readAttachment } from "../attachments/case-attachments";
import { editVersion } from "../edit-version";
import { found } from "../use-case";
import { spanInboxOf } from "./awaited-spans";
import { describeSecrets, openSecrets, type ConnectionColumns } from "./columns";
import { limiterOf } from "./limiter";

/** `reference` is an id or a name. */
export async function findConnection(db: Db, teamId: string, reference: string): Promise<Connection> {
  const where = id.safeParse(reference).success ? { id: reference } : { name: reference };
  return found(
    await db.connection.findFirst({ where: { teamId, ...where } }),
    "name" in where ? `connection as ${quote(reference)}` : "connection",
  );
}

export function modelsOf(connection: Pick<Connection, "models">): ModelListing[] {
  return JSON.parse(connection.models) as ModelListing[];
}

export function endpointOf(connection: Pick<Connection, "id"> & ConnectionColumns): Endpoint {
  const { id, name, kind, baseUrl, timeoutSeconds } = connection;
  if (!isConnectionKind(kind)) throw invalid(`${name} cannot be used. ${unknownKindMessage(kind)}`);
  return {
    id,
    name,
    kind,
    baseUrl,
    timeoutSeconds,
    models: modelsOf(connection),
    ...openSecrets(connection),
  };
}

export function endpointFinder(db: Database, teamId: string): FindEndpoint {
  return async (reference): Promise<Endpoint> => {
    const connection = await findConnection(db, teamId, reference);
    if (connection.archivedAt)
      throw invalid(`The connection ${connection.name} is archived. An admin can restore it.`);
    return {
      ...endpointOf(connection),
      isFree: connection.sample,
      limiter: limiterOf(db, connection),
      readAttachment: (attachment) => readAttachment(db, teamId, attachment),
      spanInbox: spanInboxOf(db, teamId),
    };
  };
}

/** The edit version of all that the connection's form edits, its encrypted secrets included. */
export function connectionVersion(connection: Connection): string {
  const { name, baseUrl, secret, headers, oauth, models, timeoutSeconds, maxConcurrency, requestsPerMinute } =
    connection;
  return editVersion({
    name,
    baseUrl,
    secret,
    headers,
    oauth,
    models,
    timeoutSeconds,
    maxConcurrency,
    requestsPerMinute,
  });
}

/** What may be shown of a connection: everything but its secrets. */
export function describeConnection(connection: Connection) {
  const { id, name, kind, baseUrl, timeoutSeconds, maxConcurrency, requestsPerMinute, sample, archivedAt } =
    connection;
  return {
    id,
    name,
    kind,
    baseUrl,
    timeoutSeconds,
    maxConcurrency,
    requestsPerMinute,
    sample,
    ...describeSecrets(connection),
    archived: archivedAt !== null,
    models: modelsOf(connection),
  };
}
