"use client";

import { useState, type ComponentProps, type ReactNode } from "react";
import { Button } from "./button";
import { LazyPromptDialog } from "./lazy-prompt-dialog";

type Props = Omit<ComponentProps<typeof LazyPromptDialog>, "onClose"> & {
  label: ReactNode;
  button?: ComponentProps<typeof Button>;
};

export function PromptButton({ label, button, ...dialog }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {isOpen && <LazyPromptDialog {...dialog} onClose={() => setOpen(false)} />}
    </>
  );
}
