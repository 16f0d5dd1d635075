"use client";

import { Copy, Link2 } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { inviteMemberAction, revokeInvitationAction } from "@/lib/actions/people";
import type { Members } from "@/lib/actions/views";
import { ROLES, type Role } from "@/lib/core/permissions";
import { useActionButton } from "../data/use-action";
import { Button } from "../ui/button";
import { Callout } from "../ui/callout";
import { Panel } from "../ui/card";
import { Field } from "../ui/field";
import { Input, Select } from "../ui/inputs";
import { Time } from "../ui/time";

async function copy(link: string) {
  try {
    await navigator.clipboard.writeText(link);
    toast("Link copied");
  } catch {
    // Browsers keep the clipboard from pages that are not served over HTTPS.
    toast("Select the link, and copy it from there.");
  }
}

export function Invitations({ invitations, linksAreLocal }: Pick<Members, "invitations" | "linksAreLocal">) {
  const [role, setRole] = useState<Role>("reviewer");
  const invite = useActionButton(inviteMemberAction);
  const revoke = useActionButton(revokeInvitationAction);
  const link = invitations.some(({ id }) => id === invite.data?.id) ? invite.data?.link : undefined;

  return (
    <Panel
      title="Invite someone"
      hint="A link works once, for seven days. Whoever opens it chooses their own password."
    >
      {linksAreLocal && (
        <Callout tone="warn">
          Only this machine could open these links. To invite people elsewhere, start Assay with{" "}
          <code>--host 0.0.0.0</code> and set <code>ASSAY_URL</code> to the address at which they reach it.
        </Callout>
      )}

      <div className="flex items-start gap-2">
        <Field label="Role" hint={ROLES[role]} className="flex-1">
          {(control) => (
            <Select {...control} value={role} onChange={(event) => setRole(event.target.value as Role)}>
              {Object.keys(ROLES).map((name) => (
                <option key={name} value={name}>
                  {name.charAt(0).toUpperCase() + name.slice(1)}
                </option>
              ))}
            </Select>
          )}
        </Field>
        <Button
          variant="primary"
          className="mt-6.5"
          icon={<Link2 />}
          busy={invite.isPending}
          onClick={() => invite.mutate({ role })}
        >
          Create a link
        </Button>
      </div>

      {link && (
        <div className="flex items-start gap-2">
          <Field label="Invitation link" hint="It is shown only now." className="flex-1">
            {(control) => (
              <Input
                {...control}
                readOnly
                value={link}
                className="font-mono"
                onFocus={(event) => event.target.select()}
              />
            )}
          </Field>
          <Button className="mt-6.5" icon={<Copy />} onClick={() => copy(link)}>
            Copy
          </Button>
        </div>
      )}

      <ul aria-label="Unused links" className="divide-y rounded-md border empty:hidden">
        {invitations.map(({ id, role, expiresAt }) => (
          <li key={id} className="flex items-center gap-2 py-1 pr-1 pl-3">
            <span className="font-medium capitalize">{role}</span>
            <span className="flex-1 text-muted">
              until <Time value={expiresAt} />
            </span>
            <Button variant="ghost" onClick={() => revoke.mutate({ invitationId: id })}>
              Revoke
            </Button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
