import { Badge, SampleBadge } from "../ui/badge";

export function ItemBadges({ item }: { item: { sample: boolean; archived: boolean } }) {
  return (
    <>
      <SampleBadge sample={item.sample} />
      {item.archived && <Badge tone="warn">Archived</Badge>}
    </>
  );
}
