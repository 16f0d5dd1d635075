import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Logo } from "@/components/ui/logo";

interface AuthFrameProps {
  title: string;
  lead?: ReactNode;
  children?: ReactNode;
}

/** The frame of the pages outside the console, such as signing in. */
export function AuthFrame({ title, lead, children }: AuthFrameProps) {
  return (
    <main className="mx-auto grid min-h-dvh max-w-sm grid-cols-1 content-center gap-6 px-4 py-10">
      <title>{`${title} · Assay`}</title>
      <header className="grid justify-items-center gap-1 text-center">
        <Logo className="mb-3 size-10" />
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        {lead && <p className="text-muted">{lead}</p>}
      </header>
      {children && <Card className="grid grid-cols-1 gap-4 p-5 shadow-xs">{children}</Card>}
    </main>
  );
}

export function InvalidLink() {
  return (
    <AuthFrame
      title="This link does not work"
      lead="It has been used, has expired or was revoked. Ask an admin for a new one."
    >
      <ButtonLink href="/login">Sign in</ButtonLink>
    </AuthFrame>
  );
}
