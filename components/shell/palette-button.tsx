"use client";

import { Search } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Kbd } from "../ui/kbd";
import { useCommandKey } from "../ui/use-shortcuts";
import { useWindowEvent } from "../ui/use-window-event";

const Palette = lazy(() => import("./palette"));

export function PaletteButton() {
  const [isOpen, setOpen] = useState(false);
  const modifier = useCommandKey();

  useWindowEvent("keydown", (event) => {
    if (event.key !== "k" || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    setOpen((was) => !was);
  });

  return (
    <>
      <button
        type="button"
        aria-label="Go to"
        aria-haspopup="dialog"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen(true)}
        className="flex h-10 items-center gap-2.5 rounded-md px-2.5 text-muted hover:text-ink md:h-8 md:border md:bg-surface"
      >
        <Search aria-hidden />
        <span className="flex-1 text-left max-md:hidden">Go to</span>
        <Kbd className="max-md:hidden">{modifier} K</Kbd>
      </button>
      <Suspense>{isOpen && <Palette onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
