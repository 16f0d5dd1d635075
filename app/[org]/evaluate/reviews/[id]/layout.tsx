import type { ReactNode } from "react";
import { CloseButton } from "@/components/reviews/close-button";
import { RefreshOnClose } from "@/components/reviews/refresh-on-close";
import { Badge } from "@/components/ui/badge";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { can } from "@/lib/core/people/permissions";
import { openReview, type ReviewPageProps } from "./open-review";

const TABS = [
  { label: "Overview", tab: undefined, needs: "review.read" },
  { label: "Scenarios", tab: "scenarios", needs: "review.read" },
  { label: "Annotate", tab: "annotate", needs: "review.annotate" },
  { label: "Disagreements", tab: "disagreements", needs: "review.manage" },
  { label: "Settings", tab: "settings", needs: "review.manage" },
] as const;

export default async function ReviewLayout({ params, children }: ReviewPageProps & { children: ReactNode }) {
  const { review, paths, viewer } = await openReview(params);
  const tabs = TABS.filter(({ needs }) => can(viewer.role, needs)).map(({ label, tab }) => ({
    label,
    href: paths.review(review.id, tab),
  }));

  return (
    <>
      <PageHeader
        parent={{ label: "Reviews", href: paths.list("reviews") }}
        title={review.name}
        badges={review.isClosed && <Badge tone="warn">{review.archived ? "Archived" : "Closed"}</Badge>}
      >
        {can(viewer.role, "review.manage") && !review.archived && (
          <CloseButton reviewId={review.id} isClosed={review.isClosed} />
        )}
      </PageHeader>
      <Tabs label="Review" tabs={tabs} />
      <RefreshOnClose review={review} />
      {children}
    </>
  );
}
