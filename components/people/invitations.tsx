"use client";

import { Link2 } from "lucide-react";
import { useState } from "react";
import { inviteMemberAction, revokeInvitationAction } from "@/lib/actions/people";
import type { Members } from "@/lib/actions/views";
import { ROLES, type Role } from "@/lib/core/people/permissions";
import { useActionButton } from "../data/use-action";
import { Button } from "../ui/button";
import { Callout } from "../ui/callout";
import { Panel } from "../ui/card";
import { LabelledSelect } from "../ui/labelled";
import { Time } from "../ui/time";
import { OneTimeLink } from "./one-time-link";
import { ROLE_OPTIONS } from "./role-options";

export function Invitations({ invitations, linksAreLocal }: Pick<Members, "invitations" | "linksAreLocal">) {
  const [role, setRole] = useState<Role>("reviewer");
  const invite = useActionButton(inviteMemberAction);
  const revoke = useActionButton(revokeInvitationAction);
  const link = invitations.some(({ id }) => id === invite.data?.id) ? invite.data?.link : undefined;

  return (
    <Panel
      title="Invite someone"
      hint="A link works once, for seven days. Whoever opens it makes an account, or joins with the one that they have."
    >
      {linksAreLocal && (
        <Callout tone="warn">
          Only this machine could open these links. To invite people elsewhere, start Assay with{" "}
          <code>--host 0.0.0.0</code> and set <code>ASSAY_URL</code> to the address at which they reach it.
        </Callout>
      )}

      <div className="flex items-start gap-2">
        <LabelledSelect
          label="Role"
          hint={ROLES[role]}
          className="flex-1"
          value={role}
          onValue={(value) => setRole(value as Role)}
          items={ROLE_OPTIONS}
        />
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

      {link && <OneTimeLink label="Invitation link" hint="It is shown only now." link={link} />}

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
