import type { ReactNode } from "react";
import { SampleBadge } from "../ui/badge";
import { RowLink } from "../ui/table";

interface Props {
  href: string;
  children?: ReactNode;
  item: { name: string; sample: boolean };
}

/** A link with an item's name, for a list. `children` are its badges. */
export function RowName({ href, item, children }: Props) {
  return (
    <span className="flex flex-wrap items-center gap-x-2">
      <RowLink href={href}>{item.name}</RowLink>
      {children}
      <SampleBadge sample={item.sample} />
    </span>
  );
}
