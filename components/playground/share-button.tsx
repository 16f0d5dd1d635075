import { Link2, Trash2 } from "lucide-react";
import { useToastMutation } from "../data/use-action";
import { useRequest, useRequestQuery } from "../data/use-request";
import { usePaths } from "../shell/viewer";
import { Button } from "../ui/button";
import { ErrorCallout } from "../ui/callout";
import { copyText } from "../ui/copy-text";
import { TextLink } from "../ui/link";
import { Popover } from "../ui/popover";
import { Time } from "../ui/time";
import type { Draft } from "./draft";
import { setupOf } from "./plan-run";

export function ShareButton({ draft }: { draft: Draft }) {
  return (
    <Popover label="Share" trigger={<Button icon={<Link2 />}>Share</Button>}>
      {() => <Sharing draft={draft} />}
    </Popover>
  );
}

function Sharing({ draft }: { draft: Draft }) {
  const request = useRequest();
  const paths = usePaths();
  const { data: drafts = [], error, refetch } = useRequestQuery("listSharedDrafts", {});
  const share = useToastMutation({
    async mutationFn() {
      const { id } = await request("sharePlayground", setupOf(draft));
      await copyText(location.origin + paths.playground({ shared: id }), "Copied the link");
      await refetch();
    },
  });
  const remove = useToastMutation({
    mutationFn: (id: string) => request("deleteSharedDraft", { id }).then(() => refetch()),
  });

  return (
    <>
      <div className="grid gap-2 p-3">
        <Button variant="primary" busy={share.isPending} onClick={() => share.mutate()}>
          Share and copy the link
        </Button>
        <p className="text-xs text-muted">
          The team gets a copy of the variants, rows and evaluators, without the answers.
        </p>
        <ErrorCallout error={error} />
      </div>
      <ul aria-label="Shared drafts" className="divide-y border-t empty:hidden">
        {drafts.map(({ id, title, author, sharedAt }) => (
          <li key={id} className="flex items-center gap-1 py-1.5 pr-1 pl-3">
            <div className="min-w-0 flex-1 wrap-anywhere">
              <TextLink href={paths.playground({ shared: id })}>{title}</TextLink>
              <p className="text-xs text-muted">
                {author}, <Time value={sharedAt} />
              </p>
            </div>
            <Button
              variant="ghost"
              aria-label={`Stop sharing ${title}`}
              title="Stop sharing"
              icon={<Trash2 />}
              busy={false}
              onClick={() => remove.mutate(id)}
            />
          </li>
        ))}
      </ul>
    </>
  );
}
