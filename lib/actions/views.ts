// The shapes that pages read from use cases and hand to components, which may not import services themselves.
import type { getAgent } from "@/lib/services/agents/get-agent";
import type { listAgentChoices } from "@/lib/services/agents/list-agent-choices";
import type { getConnection } from "@/lib/services/connections/get-connection";
import type { listConnectionChoices } from "@/lib/services/connections/list-connection-choices";
import type { diffVersions } from "@/lib/services/datasets/diff-versions";
import type { getDataset } from "@/lib/services/datasets/get-dataset";
import type { listDatasetChoices } from "@/lib/services/datasets/list-dataset-choices";
import type { listSlices } from "@/lib/services/datasets/slices/list-slices";
import type { listEvaluatorChoices } from "@/lib/services/evaluators/list-evaluator-choices";
import type { compareExperiments } from "@/lib/services/experiments/compare-experiments";
import type { listBaselines } from "@/lib/services/experiments/list-baselines";
import type { getOverview } from "@/lib/services/home/get-overview";
import type { listMembers } from "@/lib/services/people/list-members";
import type { listReviewChoices } from "@/lib/services/reviews/create/list-review-choices";
import type { getReview } from "@/lib/services/reviews/get-review";
import type { getReviewReport } from "@/lib/services/reviews/get-review-report";
import type { getScenario } from "@/lib/services/reviews/get-scenario";

export type { ExperimentRow, ExperimentRun } from "@/lib/services/experiments/describe-experiment";

type OutputOf<UseCase extends (...input: never[]) => unknown> = Awaited<ReturnType<UseCase>>;

export type AgentChoice = OutputOf<typeof listAgentChoices>[number];
export type BaselineChoice = OutputOf<typeof listBaselines>["choices"][number];
export type CaseDiff = OutputOf<typeof diffVersions>["rows"][number];
export type ComparisonView = OutputOf<typeof compareExperiments>;
export type ComparisonResult = NonNullable<ComparisonView["result"]>;
export type ConnectionChoice = OutputOf<typeof listConnectionChoices>[number];
export type ConnectionView = OutputOf<typeof getConnection>;
export type DatasetChoice = OutputOf<typeof listDatasetChoices>[number];
export type DatasetView = OutputOf<typeof getDataset>;
export type EvaluatorChoice = OutputOf<typeof listEvaluatorChoices>[number];
export type Members = OutputOf<typeof listMembers>;
export type Overview = OutputOf<typeof getOverview>;
export type ReviewChoices = OutputOf<typeof listReviewChoices>;
export type ReviewReport = OutputOf<typeof getReviewReport>;
export type ReviewView = OutputOf<typeof getReview>;
export type ScenarioView = OutputOf<typeof getScenario>;
export type SliceRow = OutputOf<typeof listSlices>["rows"][number];
export type UploadView = NonNullable<OutputOf<typeof getAgent>["snapshots"][number]["upload"]>;
