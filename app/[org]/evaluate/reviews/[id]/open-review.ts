import { openConsole, type PageProps } from "@/app/_support/open-console";
import type { Permission } from "@/lib/core/people/permissions";
import { getReview } from "@/lib/services/reviews/get-review";

export type ReviewPageProps = Pick<PageProps<{ id: string }>, "params">;

export async function openReview(params: ReviewPageProps["params"], needs?: Permission) {
  const opened = await openConsole(params, needs);
  return { ...opened, review: await opened.read(getReview, { reviewId: (await params).id }) };
}
