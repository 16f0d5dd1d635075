import { SampleBadge } from "../ui/badge";
import { RowLink, Td } from "../ui/table";

export function NameCell({ href, item }: { href: string; item: { name: string; sample: boolean } }) {
  return (
    <Td>
      <span className="flex items-center gap-2">
        <RowLink href={href}>{item.name}</RowLink>
        <SampleBadge sample={item.sample} />
      </span>
    </Td>
  );
}
