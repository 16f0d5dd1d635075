import { ReviewOverview } from "@/components/reviews/review-overview";
import { getReviewReport } from "@/lib/services/reviews/get-review-report";
import { openReview, type ReviewPageProps } from "./open-review";

export default async function Overview({ params }: ReviewPageProps) {
  const { review, read, paths } = await openReview(params);
  return (
    <ReviewOverview
      review={review}
      report={await read(getReviewReport, { reviewId: review.id })}
      paths={paths}
    />
  );
}
