"use client";

import { Dialog } from "radix-ui";
import type { ReactNode } from "react";
import { useOnce } from "../data/use-once";
import { Button } from "./button";
import { ErrorCallout } from "./callout";

interface Props {
  title: string;
  confirm: string;
  /** Gets what is in the named fields. If it throws, the dialog stays open and says why. */
  onSubmit(fields: Record<string, string>): unknown;
  onClose(): void;
  disabled?: boolean;
  extra?: ReactNode;
  children: ReactNode;
}

/** A few fields over the page. It is open for as long as it is rendered. */
export function PromptDialog({ title, confirm, onSubmit, onClose, disabled, extra, children }: Props) {
  const submit = useOnce({
    mutationFn: async (fields: Record<string, string>) => onSubmit(fields),
    onSuccess: onClose,
  });

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-20 bg-black/40" />
        <Dialog.Content asChild aria-describedby={undefined}>
          <div className="fixed inset-x-4 top-[15dvh] z-20 mx-auto max-w-md rounded-lg border bg-surface p-5 shadow-2xl">
            <form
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
                <Button onClick={onClose}>Cancel</Button>
                <span className="ml-auto">{extra}</span>
              </div>
            </form>
          </div>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
