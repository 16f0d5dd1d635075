"use client";

import { Search } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { Kbd } from "../ui/kbd";
import { useCommandKey } from "../ui/use-shortcuts";

const Palette = lazy(() => import("./palette"));

export function PaletteButton() {
  const [isOpen, setOpen] = useState(false);
  const modifier = useCommandKey();

  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key !== "k" || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setOpen((was) => !was);
    }
    window.addEventListener("keydown", onKey);
    return () => window.removeEventListener("keydown", onKey);
  }, []);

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
