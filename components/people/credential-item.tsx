import type { ReactNode } from "react";
import { PromptButton } from "../ui/prompt-button";
import { Time } from "../ui/time";

interface Props {
  name: string;
  badge?: ReactNode;
  /** When it was made, or when it ends. */
  status: ReactNode;
  lastUsedAt: Date | null;
  /** Left out once it no longer works. */
  revoking?: { warning: string; onSubmit(): Promise<unknown> };
  children?: ReactNode;
}

/** A token or an ingest key in a list. */
export function CredentialItem({ name, badge, status, lastUsedAt, revoking, children }: Props) {
  return (
    <li className="flex items-start gap-3 px-4 py-3">
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-1">
        <div className="flex flex-wrap items-center gap-2">
          <span className="font-medium wrap-anywhere">{name}</span>
          {badge}
        </div>
        <p className="text-muted">
          {status} ·{" "}
          {lastUsedAt ? (
            <>
              last used <Time value={lastUsedAt} />
            </>
          ) : (
            "never used"
          )}
        </p>
        {children}
      </div>
      {revoking && (
        <PromptButton
          label="Revoke"
          button={{ variant: "ghost", "aria-label": `Revoke ${name}` }}
          title={`Revoke ${name}?`}
          confirm="Revoke"
          onSubmit={revoking.onSubmit}
        >
          <p>{revoking.warning} This cannot be undone.</p>
        </PromptButton>
      )}
    </li>
  );
}
