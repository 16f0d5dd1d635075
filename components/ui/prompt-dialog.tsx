"use client";

import { Dialog } from "radix-ui";
import { useState, type ReactNode } from "react";
import { isClash } from "@/lib/core/errors";
import { useOnce } from "../data/use-once";
import { Button } from "./button";
import { ErrorCallout } from "./callout";
import { ignoreHeldEnter } from "./held-enter";
import { useDraftText } from "./use-draft-text";

interface Props {
  title: string;
  confirm: string;
  /** Gets what is in the named fields. If it throws, the dialog stays open and says why. */
  onSubmit(fields: Record<string, string>, basedOn: string | undefined): unknown;
  /** The edit version of what the dialog edits. `basedOn` is its value at opening, until a clash has been shown. */
  version?: string;
  onClose(): void;
  disabled?: boolean;
  extra?: ReactNode;
  children: ReactNode;
}

/** A few fields over the page. It is open for as long as it is rendered. Typed text is kept until Cancel. */
export function PromptDialog({
  title,
  confirm,
  version,
  onSubmit,
  onClose,
  disabled,
  extra,
  children,
}: Props) {
  const [opened] = useState(() => ({ version, name: `${location.pathname}${location.search} ${title}` }));
  const [hasClashed, setClashed] = useState(false);
  const { ref, drop } = useDraftText(opened.name);

  function finish() {
    drop();
    onClose();
  }

  const submit = useOnce({
    mutationFn: async (fields: Record<string, string>) =>
      onSubmit(fields, hasClashed ? version : opened.version),
    onSuccess: finish,
    onError: (error) => isClash(error) && setClashed(true),
  });

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-20 bg-black/40" />
        <Dialog.Content asChild aria-describedby={undefined}>
          <div className="fixed inset-x-4 top-[15dvh] z-20 mx-auto max-w-md rounded-lg border bg-surface p-5 shadow-2xl">
            <form
              ref={ref}
              onKeyDown={ignoreHeldEnter}
              className="grid grid-cols-1 gap-4"
              onSubmit={(event) => {
                event.preventDefault();
                submit.mutate(
                  Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>,
                );
              }}
            >
              <Dialog.Title className="text-base font-semibold wrap-anywhere">{title}</Dialog.Title>
              {children}
              <ErrorCallout error={submit.error} />
              <div className="flex gap-2">
                <Button type="submit" variant="primary" disabled={disabled} busy={submit.isPending}>
                  {confirm}
                </Button>
                <Button onClick={finish}>Cancel</Button>
                <span className="ml-auto">{extra}</span>
              </div>
            </form>
          </div>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
