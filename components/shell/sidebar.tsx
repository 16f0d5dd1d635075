"use client";

import { Menu, X } from "lucide-react";
import { usePathname } from "next/navigation";
import { useRef, useState, type KeyboardEvent } from "react";
import { can } from "@/lib/core/people/permissions";
import { cn } from "../ui/cn";
import { Link } from "../ui/link";
import { Logo } from "../ui/logo";
import { AccountButton } from "./account-button";
import { PaletteButton } from "./palette-button";
import { STEPS } from "./sections";
import { usePaths, useViewer } from "./viewer";

/** Down the left of a wide screen, and across the top of a narrow one, where a button opens the sections. */
export function Sidebar() {
  const { role, orgName, teamName } = useViewer();
  const paths = usePaths();
  const pathname = usePathname();
  const [isOpen, setOpen] = useState(false);
  const menuButton = useRef<HTMLButtonElement>(null);

  const steps = STEPS.map(({ step, sections }) => ({
    step,
    sections: sections.filter(({ needs }) => can(role, needs)),
  })).filter(({ sections }) => sections.length > 0);
  // A reviewer's two links need none.
  const hasHeadings = steps.length > 2;

  function closeOnEscape({ key }: KeyboardEvent) {
    if (key !== "Escape" || !isOpen) return;
    setOpen(false);
    menuButton.current?.focus();
  }

  return (
    <header
      onKeyDown={closeOnEscape}
      className="grid grid-cols-[minmax(0,1fr)_auto_auto_auto] gap-y-1 border-b p-2 md:sticky md:top-0 md:h-dvh md:grid-cols-1 md:grid-rows-[auto_auto_1fr_auto] md:gap-y-3 md:border-r md:border-b-0 md:p-3 md:pt-4 print:hidden"
    >
      <Link href={paths.home} className="flex items-center gap-2.5 rounded-md px-1.5 py-1">
        <Logo className="size-7" />
        <span className="min-w-0 leading-4">
          <span className="block font-semibold">Assay</span>
          <span className="block truncate text-xs text-muted">
            {orgName} · {teamName}
          </span>
        </span>
      </Link>

      <PaletteButton />
      <button
        ref={menuButton}
        type="button"
        aria-expanded={isOpen}
        aria-controls="sections"
        onClick={() => setOpen(!isOpen)}
        className="flex h-10 items-center gap-1.5 rounded-md px-2.5 font-medium hover:bg-raised md:hidden"
      >
        {isOpen ? <X aria-hidden /> : <Menu aria-hidden />} Menu
      </button>
      <nav
        id="sections"
        aria-label="Main"
        className={cn(
          "order-last col-span-full grid content-start md:order-none md:overflow-y-auto",
          !isOpen && "max-md:hidden",
        )}
      >
        {steps.map(({ step, sections }) => (
          <div
            key={step}
            role="group"
            aria-label={step ?? undefined}
            className="grid grid-cols-2 md:grid-cols-1"
          >
            {step && hasHeadings && (
              <p aria-hidden className="col-span-full px-2.5 pt-2 text-xs/4 text-muted">
                {step}
              </p>
            )}
            {sections.map(({ section, label, Icon }) => {
              const href = section ? paths.list(section) : paths.home;
              const isCurrent = section ? pathname.startsWith(href) : pathname === href;
              return (
                <Link
                  key={href}
                  href={href}
                  aria-current={isCurrent ? "page" : undefined}
                  onClick={() => setOpen(false)}
                  className="flex h-11 items-center gap-2.5 rounded-md px-2.5 font-medium text-ink/80 -outline-offset-2 hover:bg-raised hover:text-ink aria-[current]:bg-line/60 aria-[current]:text-ink md:h-7 md:[@media(height<55rem)]:h-6"
                >
                  <Icon aria-hidden />
                  {label}
                </Link>
              );
            })}
          </div>
        ))}
      </nav>

      <AccountButton />
    </header>
  );
}
