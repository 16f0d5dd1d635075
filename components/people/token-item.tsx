"use client";

import { revokeTokenAction } from "@/lib/actions/people";
import type { TokenRow } from "@/lib/actions/views";
import { TOKEN_SCOPES } from "@/lib/core/people/token";
import { useAction } from "../data/use-action";
import { Badge } from "../ui/badge";
import { Time } from "../ui/time";
import { CredentialItem } from "./credential-item";

export function TokenItem({ token }: { token: TokenRow }) {
  const { id: tokenId, name, owner, scopes, isLive, expiresSoon, expiresAt, revokedAt, lastUsedAt } = token;
  const revoke = useAction(revokeTokenAction);
  const warning = "Jobs that use it, or a token that it made, are refused from now on.";

  return (
    <CredentialItem
      name={name}
      badge={expiresSoon && <Badge tone="warn">Expires {expiresSoon}</Badge>}
      status={
        <>
          {owner} · {revokedAt ? "revoked" : isLive ? "expires" : "expired"}{" "}
          <Time value={revokedAt ?? expiresAt} />
        </>
      }
      lastUsedAt={lastUsedAt}
      revoking={isLive ? { warning, onSubmit: () => revoke({ tokenId }) } : undefined}
    >
      <p className="font-mono text-xs text-muted">
        {scopes.length === TOKEN_SCOPES.length ? "every permission" : scopes.join(", ")}
      </p>
    </CredentialItem>
  );
}
