import { traitsOf, type AgentConfig } from "@/lib/core/agent/schema";
import { mapConnections } from "@/lib/core/connection/config-connections";
import type { EvaluatorConfig } from "@/lib/core/evaluator/schema";
import type { Json } from "@/lib/core/values/json";
import { diffSettings } from "@/lib/core/values/settings-diff";
import type { Db } from "@/lib/platform/database/client";

type Pinned = { teamId: string; config: string; addresses: string; uploadId?: string | null };

/** What differs between two snapshots or two evaluator versions, with each connection by its name and address. */
export async function diffPinned(db: Db, before: Pinned | null, after: Pinned) {
  const connections = await db.connection.findMany({ where: { teamId: after.teamId } });
  const uploads = await db.upload.findMany({
    where: { id: { in: [before, after].flatMap((side) => side?.uploadId ?? []) } },
  });
  const files = new Map(
    uploads.map(({ id, fileName, contentHash }) => [id, `${fileName} (${contentHash.slice(0, 8)})`]),
  );

  function readable({ config, addresses }: Pinned): Json {
    const pinned = JSON.parse(addresses) as Record<string, string>;
    const named = mapConnections(JSON.parse(config) as AgentConfig | EvaluatorConfig, (id) =>
      [connections.find((connection) => connection.id === id)?.name, pinned[id]?.split(" ")[1]]
        .filter(Boolean)
        .join(", "),
    );
    const { suiteSettings, outputsFile } = traitsOf(named);
    return (
      suiteSettings ?? ((outputsFile ? { ...named, file: files.get(outputsFile) ?? "" } : named) as Json)
    );
  }
  return diffSettings(before && readable(before), readable(after));
}
