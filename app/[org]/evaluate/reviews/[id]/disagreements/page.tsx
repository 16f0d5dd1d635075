import { ScenariosList } from "@/components/reviews/scenarios-list";
import { openReview, type ReviewPageProps } from "../open-review";

export default async function Disagreements({ params }: ReviewPageProps) {
  const { review } = await openReview(params, "review.manage");
  return <ScenariosList review={review} kind="settlement" />;
}
