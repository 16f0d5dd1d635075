import type { ReactNode } from "react";
import { SampleBadge } from "../ui/badge";
import { RowLink, Td } from "../ui/table";

export function NameCell({
  href,
  item,
  children,
}: {
  href: string;
  children?: ReactNode;
  item: { name: string; sample: boolean };
}) {
  return (
    <Td>
      <span className="flex items-center gap-2">
        <RowLink href={href}>{item.name}</RowLink>
        {children}
        <span className="contents max-sm:hidden">
          <SampleBadge sample={item.sample} />
        </span>
      </span>
    </Td>
  );
}
