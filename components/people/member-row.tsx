"use client";

import { Ellipsis } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { changeRoleAction, issueResetLinkAction, removeMemberAction } from "@/lib/actions/people";
import type { Members } from "@/lib/actions/views";
import { isClash } from "@/lib/core/errors";
import { can, type Role } from "@/lib/core/people/permissions";
import { useAction, useActionButton, useToastMutation } from "../data/use-action";
import { useHydrated } from "../data/use-hydrated";
import { useViewer } from "../shell/viewer";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Select } from "../ui/inputs";
import { Menu } from "../ui/menu";
import { PromptDialog } from "../ui/prompt-dialog";
import { OneTimeLink } from "./one-time-link";
import { ROLE_OPTIONS } from "./role-options";

interface RoleChange {
  from: Role;
  role: Role;
}

export function MemberRow({ member }: { member: Members["rows"][number] }) {
  const { id: memberId, name, email, role } = member;

  const isSelf = useViewer().email === email;
  const [isRemoving, setRemoving] = useState(false);
  // The arrow keys choose each role that they pass, so a choice is saved only once it is confirmed.
  const [chosen, setChosen] = useState<RoleChange>();
  // A choice that is made before the page is hydrated would be lost.
  const isLoading = !useHydrated();
  const remove = useAction(removeMemberAction);
  const reset = useActionButton(issueResetLinkAction);
  const changeRole = useAction(changeRoleAction);
  const change = useToastMutation({
    mutationFn: (change: RoleChange) => changeRole({ memberId, ...change }),
    onSuccess(_, input) {
      setChosen(undefined);
      toast(`${name} now has the role of ${input.role}`);
      if (isSelf) window.location.assign("/");
    },
    onError: (error) => isClash(error) && setChosen(undefined),
  });

  return (
    <li className="grid grid-cols-[minmax(0,1fr)_7.75rem_auto] items-center gap-x-2 gap-y-3 py-2 pr-2 pl-4">
      <div className="min-w-0">
        <p className="font-medium wrap-anywhere">
          {name} {isSelf && <Badge>You</Badge>}
        </p>
        <p className="text-xs wrap-anywhere text-muted">{email}</p>
      </div>
      <Select
        aria-label={`Role of ${name}`}
        value={chosen?.role ?? role}
        onValue={(value) => setChosen({ from: role, role: value as Role })}
        items={ROLE_OPTIONS}
        disabled={isLoading}
      />
      <Menu
        items={[
          { label: "Make a password reset link", onSelect: () => reset.mutate({ memberId }) },
          { label: "Remove from the team", onSelect: () => setRemoving(true) },
        ]}
      >
        <Button variant="ghost" aria-label={`More for ${name}`} icon={<Ellipsis />} busy={reset.isPending} />
      </Menu>
      {chosen && chosen.role !== role && (
        <div className="col-span-full flex flex-wrap items-center justify-end gap-2 pr-2">
          <p className="mr-auto text-muted max-sm:basis-full">
            {isSelf ? "You" : name} will have the role of {chosen.role}
            {can(role, "review.annotate") &&
              !can(chosen.role, "review.annotate") &&
              ", and be taken off every review"}
            .
          </p>
          <Button variant="ghost" onClick={() => setChosen(undefined)}>
            Cancel
          </Button>
          <Button variant="primary" busy={change.isPending} onClick={() => change.mutate(chosen)}>
            Change the role
          </Button>
        </div>
      )}
      {reset.data && (
        <div className="col-span-full pr-2">
          <OneTimeLink
            label="Reset link"
            hint="It is shown only now, and works once, for a day."
            link={reset.data.link}
          />
        </div>
      )}
      {isRemoving && (
        <PromptDialog
          title={`Remove ${name}?`}
          confirm="Remove"
          onSubmit={() => remove({ memberId }).then(() => isSelf && window.location.assign("/"))}
          onClose={() => setRemoving(false)}
        >
          <p className="text-muted">
            They lose access at once, as do their tokens. Their labels and experiments stay, and a new
            invitation brings them back.
          </p>
        </PromptDialog>
      )}
    </li>
  );
}
