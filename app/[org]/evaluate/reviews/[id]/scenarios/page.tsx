import { ScenariosList } from "@/components/reviews/scenarios-list";
import { openReview, type ReviewPageProps } from "../open-review";

export default async function Scenarios({ params }: ReviewPageProps) {
  const { review } = await openReview(params);
  return <ScenariosList review={review} kind="rating" />;
}
