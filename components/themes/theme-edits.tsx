"use client";

import { Merge, Pencil } from "lucide-react";
import { mergeThemeAction, renameThemeAction } from "@/lib/actions/themes";
import type { ThemeView } from "@/lib/actions/views";
import { useAction, useActionButton } from "../data/use-action";
import { Allowed } from "../shell/viewer";
import { Button } from "../ui/button";
import { LabelledSelect, NameInput } from "../ui/labelled";
import { PromptButton } from "../ui/prompt-button";

export function ThemeEdits({ theme: { id: themeId, name, others } }: { theme: ThemeView }) {
  const rename = useAction(renameThemeAction);
  const merge = useAction(mergeThemeAction);
  return (
    <>
      <PromptButton
        label="Rename"
        button={{ variant: "ghost", icon: <Pencil /> }}
        title="Rename the theme"
        confirm="Rename"
        version={name}
        onSubmit={({ name: wanted = "" }, basedOn) => rename({ themeId, name: wanted, basedOn })}
      >
        <NameInput
          label="Name"
          hint="Whoever types the old name still gets this theme."
          defaultValue={name}
        />
      </PromptButton>
      {others.length > 0 && (
        <PromptButton
          label="Merge"
          button={{ variant: "ghost", icon: <Merge /> }}
          title="Merge into another theme"
          confirm="Merge"
          onSubmit={({ intoId = "" }) => merge({ themeId, intoId })}
        >
          <LabelledSelect
            label="Into"
            name="intoId"
            hint="Its outputs then count there. It can be split off again."
            items={others}
          />
        </PromptButton>
      )}
    </>
  );
}

export function MergedThemes({ merged }: Pick<ThemeView, "merged">) {
  const split = useActionButton(mergeThemeAction);
  return merged.map(({ id, name }) => (
    <p key={id} className="flex flex-wrap items-center gap-x-2 wrap-anywhere text-muted">
      It includes “{name}”.
      <Allowed to="review.manage">
        <Button
          variant="ghost"
          aria-label={`Split off ${name}`}
          busy={split.isPending}
          onClick={() => split.mutate({ themeId: id, intoId: null })}
        >
          Split off
        </Button>
      </Allowed>
    </p>
  ));
}
