"use client";

import { KeyRound } from "lucide-react";
import { signIn } from "next-auth/react";
import { useOnce } from "../data/use-once";
import { Button } from "../ui/button";
/** Renders nothing unless the server has an identity provider. */
export function SingleSignOn({ name, next }: { name: string | null; next: string }) {
  const start = useOnce({ mutationFn: () => signIn("oidc", { callbackUrl: next }) });

  return (
    name && (
      <>
        <Button icon={<KeyRound />} busy={start.isPending} onClick={() => start.mutate()}>
          Continue with {name}
        </Button>
        <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t after:flex-1 after:border-t">
          or
        </p>
      </>
    )
  );
}
