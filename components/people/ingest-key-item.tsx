"use client";

import { revokeIngestKeyAction } from "@/lib/actions/ingest-keys";
import type { IngestKeyRow } from "@/lib/actions/views";
import { useAction } from "../data/use-action";
import { Time } from "../ui/time";
import { CredentialItem } from "./credential-item";

export function IngestKeyItem({ id: keyId, name, createdAt, revokedAt, lastUsedAt }: IngestKeyRow) {
  const revoke = useAction(revokeIngestKeyAction);
  const warning = "Traces and feedback that are sent with it are refused from now on.";

  return (
    <CredentialItem
      name={name}
      status={
        <>
          {revokedAt ? "Revoked" : "Made"} <Time value={revokedAt ?? createdAt} />
        </>
      }
      lastUsedAt={lastUsedAt}
      revoking={revokedAt ? undefined : { warning, onSubmit: () => revoke({ keyId }) }}
    />
  );
}
