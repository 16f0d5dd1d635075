"use client";

import { usePathname } from "next/navigation";
import { Link } from "./link";

export const TAB =
  "flex h-9 shrink-0 items-center rounded-t border-b-2 border-transparent px-2.5 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:border-accent-ink aria-[current]:text-ink";

/** Links to the pages of one item. They wrap, so that a phone shows all of them. */
export function Tabs({ label, tabs }: { label: string; tabs: { label: string; href: string }[] }) {
  const pathname = usePathname();
  return (
    <nav aria-label={label} className="-mx-2.5 -mt-1 flex flex-wrap shadow-[inset_0_-1px_var(--line)]">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          aria-current={pathname === tab.href ? "page" : undefined}
          className={TAB}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
