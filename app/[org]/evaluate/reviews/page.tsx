import { openConsole, type PageProps } from "@/app/_support/open-console";
import { ItemTable } from "@/components/shell/item-table";
import { ListPage } from "@/components/shell/list-page";
import { Badge } from "@/components/ui/badge";
import { loadListParams } from "@/components/ui/list-params";
import { Meter } from "@/components/ui/meter";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/people/permissions";
import { formatCount } from "@/lib/core/values/text";
import { listReviews } from "@/lib/services/reviews/list-reviews";

export default async function Reviews({ params, searchParams }: PageProps) {
  const { read, paths, viewer } = await openConsole(params);
  const { rows, total } = await read(listReviews, await loadListParams(searchParams));
  const advice = can(viewer.role, "review.manage")
    ? "Have people label an agent's outputs, or choose between two."
    : "A review appears here once an editor has made it, and assigned you if you are to label.";

  return (
    <ListPage section="reviews" description="Outputs for people to label." total={total} advice={advice}>
      <ItemTable
        label="Reviews"
        rows={rows}
        hrefOf={({ id }) => paths.review(id)}
        columns={[
          {
            title: "Labels",
            width: 14,
            cell: ({ progress: { labels, wanted } }) => (
              <div className="inline-flex items-baseline gap-3">
                <Meter value={labels} of={wanted} className="w-20 self-center" /> {formatCount(labels)} of{" "}
                {formatCount(wanted)}
              </div>
            ),
          },
          { title: "Kind", width: 8, cell: (row) => (row.isPairwise ? "Side by side" : "One output") },
          {
            title: "Status",
            kind: "status",
            width: 5.5,
            cell: (row) => (row.isClosed ? <Badge>Closed</Badge> : <Badge tone="accent">Open</Badge>),
          },
          { title: "Created", width: 10.5, cell: (row) => <Time value={row.createdAt} /> },
        ]}
      />
    </ListPage>
  );
}
