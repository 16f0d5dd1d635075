import { AnnotateTab } from "@/components/reviews/annotate/annotate-tab";
import { openReview, type ReviewPageProps } from "../open-review";

export default async function Annotate({ params }: ReviewPageProps) {
  const { review } = await openReview(params, "review.annotate");
  return <AnnotateTab key={String(review.isClosed)} review={review} />;
}
