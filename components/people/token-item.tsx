"use client";

import { revokeTokenAction } from "@/lib/actions/people";
import type { TokenRow } from "@/lib/actions/views";
import { TOKEN_SCOPES } from "@/lib/core/people/token";
import { useAction } from "../data/use-action";
import { Badge } from "../ui/badge";
import { PromptButton } from "../ui/prompt-button";
import { Time } from "../ui/time";

export function TokenItem({ token }: { token: TokenRow }) {
  const { id: tokenId, name, owner, scopes, isLive, expiresSoon, expiresAt, revokedAt, lastUsedAt } = token;
  const revoke = useAction(revokeTokenAction);

  return (
    <li className="flex items-start gap-3 px-4 py-3">
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-1">
        <div className="flex flex-wrap items-center gap-2">
          <span className="font-medium wrap-anywhere">{name}</span>
          {expiresSoon && <Badge tone="warn">Expires {expiresSoon}</Badge>}
        </div>
        <p className="text-muted">
          {owner} · {revokedAt ? "revoked" : isLive ? "expires" : "expired"}{" "}
          <Time value={revokedAt ?? expiresAt} /> ·{" "}
          {lastUsedAt ? (
            <>
              last used <Time value={lastUsedAt} />
            </>
          ) : (
            "never used"
          )}
        </p>
        <p className="font-mono text-xs text-muted">
          {scopes.length === TOKEN_SCOPES.length ? "every permission" : scopes.join(", ")}
        </p>
      </div>
      {isLive && (
        <PromptButton
          label="Revoke"
          button={{ variant: "ghost", "aria-label": `Revoke ${name}` }}
          title={`Revoke ${name}?`}
          confirm="Revoke"
          onSubmit={() => revoke({ tokenId })}
        >
          <p>Jobs that use it, or a token that it made, are refused from now on. This cannot be undone.</p>
        </PromptButton>
      )}
    </li>
  );
}
