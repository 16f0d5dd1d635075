import { Bookmark } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { deleteViewAction, renameViewAction, saveViewAction } from "@/lib/actions/saved-views";
import type { SavedView } from "@/lib/actions/views";
import { filterToQuery } from "@/lib/core/production/filter";
import { quote } from "@/lib/core/values/text";
import { useAction, useActionButton, useToastMutation } from "../../data/use-action";
import { useCan } from "../../shell/viewer";
import { Button } from "../../ui/button";
import { NameInput } from "../../ui/labelled";
import { Menu } from "../../ui/menu";
import { PromptDialog } from "../../ui/prompt-dialog";

type Shown = Pick<SavedView, "filter" | "listsSessions">;

interface Props {
  views: SavedView[];
  shown: Shown;
  onShow(view: Shown): void;
}

/** Opens the team's saved views. The one that the page shows can be renamed or deleted, and anything else saved. */
export function ViewsMenu({ views, shown, onShow }: Props) {
  const canEdit = useCan("evaluation.manage");
  const [dialog, setDialog] = useState<"save" | SavedView>();
  const save = useAction(saveViewAction);
  const rename = useAction(renameViewAction);
  const restore = useActionButton(saveViewAction);
  const deleteView = useAction(deleteViewAction);
  const remove = useToastMutation({
    mutationFn: ({ id }: SavedView) => deleteView({ viewId: id }),
    onSuccess(_, { id: __, ...view }) {
      toast(`Deleted the view ${quote(view.name)}`, {
        action: { label: "Undo", onClick: () => restore.mutate(view) },
      });
    },
  });

  const query = filterToQuery(shown.filter);
  const current = views.find(
    ({ filter, listsSessions }) => filterToQuery(filter) === query && listsSessions === shown.listsSessions,
  );

  const edits = current
    ? [
        { label: "Rename this view…", onSelect: () => setDialog(current) },
        { label: "Delete this view", onSelect: () => remove.mutate(current) },
      ]
    : [{ label: "Save as a view…", onSelect: () => setDialog("save") }];
  if (views.length === 0 && !canEdit) return null;

  return (
    <>
      <Menu
        items={views.map((view) => ({ label: view.name, onSelect: () => onShow(view) }))}
        more={canEdit ? edits : []}
      >
        <Button icon={<Bookmark />} className="max-w-56" aria-label={current && `Views: ${current.name}`}>
          <span className="truncate">{current?.name ?? "Views"}</span>
        </Button>
      </Menu>
      {dialog === "save" && (
        <PromptDialog
          title="Save as a view"
          confirm="Save the view"
          onSubmit={({ name = "" }) => save({ name, ...shown })}
          onClose={() => setDialog(undefined)}
        >
          <NameInput label="Name" hint="Everyone in the team who can read traces sees it." />
        </PromptDialog>
      )}
      {typeof dialog === "object" && (
        <PromptDialog
          title="Rename the view"
          confirm="Rename"
          version={views.find(({ id }) => id === dialog.id)?.name}
          onSubmit={({ name = "" }, basedOn) => rename({ viewId: dialog.id, name, basedOn })}
          onClose={() => setDialog(undefined)}
        >
          <NameInput label="Name" defaultValue={dialog.name} />
        </PromptDialog>
      )}
    </>
  );
}
