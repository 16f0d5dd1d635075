import { ChevronsUpDown } from "lucide-react";
import { lazy, Suspense, useRef, useState } from "react";
import { useViewer } from "./viewer";

// The menu's code is a tenth of a page's script, so it is fetched when it is first opened.
const AccountMenu = lazy(() => import("./account-menu"));

export function AccountButton() {
  const { name } = useViewer();
  const [isOpen, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);

  function close() {
    setOpen(false);
    requestAnimationFrame(() => button.current?.focus());
  }

  return (
    <div className="relative grid">
      <button
        ref={button}
        type="button"
        aria-label={`Account: ${name}`}
        aria-haspopup="menu"
        aria-expanded={isOpen}
        onClick={() => setOpen(true)}
        className="flex h-10 min-w-0 items-center gap-2.5 rounded-md px-1.5 text-left hover:bg-raised"
      >
        <span
          aria-hidden
          className="grid size-7 shrink-0 place-items-center rounded-full bg-line text-xs font-semibold uppercase"
        >
          {[...name][0]}
        </span>
        <span className="min-w-0 flex-1 truncate font-medium max-md:hidden">{name}</span>
        <ChevronsUpDown className="text-muted max-md:hidden" aria-hidden />
      </button>
      <Suspense>{isOpen && <AccountMenu onClose={close} />}</Suspense>
    </div>
  );
}
