import { RuleList } from "@/components/evaluators/rule-list";
import { ArchivedNotice } from "@/components/shell/archived-notice";
import { listAgentChoices } from "@/lib/services/agents/list-agent-choices";
import { listDatasetChoices } from "@/lib/services/datasets/list-dataset-choices";
import { listRules } from "@/lib/services/evaluators/rules";
import { openEvaluator, type EvaluatorPageProps } from "../open-evaluator";

export default async function Rules(props: EvaluatorPageProps) {
  const { read, evaluator } = await openEvaluator(props);
  const shared = { evaluatorId: evaluator.id, rules: await read(listRules, { evaluatorId: evaluator.id }) };

  return (
    <>
      <p className="text-muted">
        Its latest version is added to every new experiment that a rule covers. The launch page says so, and
        counts the cost.
      </p>
      <ArchivedNotice ids={[evaluator.id]} effect="so its rules add it to nothing" />
      <ArchivedNotice ids={shared.rules.map(({ dataset, agent }) => (dataset ?? agent)?.id)} />
      <div className="grid grid-cols-1 items-start gap-4 md:grid-cols-2">
        <RuleList {...shared} on="dataset" targets={await read(listDatasetChoices, {})} />
        <RuleList {...shared} on="agent" targets={await read(listAgentChoices, {})} />
      </div>
    </>
  );
}
