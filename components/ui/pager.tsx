import { ChevronLeft, ChevronRight } from "lucide-react";
import { formatCount } from "@/lib/core/values/text";
import { PAGE_SIZE } from "@/lib/core/web/paging";
import { Button } from "./button";

interface Props {
  page: number;
  total: number;
  size?: number;
  onChange(page: number): void;
}

export function Pager({ page, total, size = PAGE_SIZE, onChange }: Props) {
  const pages = Math.max(1, Math.ceil(total / size));
  if (pages === 1 && page === 1) return null;

  const first = (page - 1) * size + 1;
  const last = Math.min(page * size, total);
  return (
    <nav
      aria-label="Pages"
      className="flex items-center justify-end gap-2 text-muted print:[&_button]:hidden"
    >
      {first <= last && `${formatCount(first)}–${formatCount(last)} of ${formatCount(total)}`}
      <Button
        aria-label="Previous page"
        icon={<ChevronLeft />}
        disabled={page <= 1}
        onClick={() => onChange(Math.min(page - 1, pages))}
      />
      <Button
        aria-label="Next page"
        icon={<ChevronRight />}
        disabled={page >= pages}
        onClick={() => onChange(page + 1)}
      />
    </nav>
  );
}
