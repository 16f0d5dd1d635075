import { ItemList } from "@/app/_support/item-list";
import { type PageProps } from "@/app/_support/open-console";
import { CheckBadge } from "@/components/evaluators/check-badge";
import { timeColumn } from "@/components/ui/table";
import { judgeWarning } from "@/lib/core/evaluator/judge-check";
import { EVALUATOR_KINDS } from "@/lib/core/evaluator/schema";
import { listEvaluators } from "@/lib/services/evaluators/list-evaluators";

export default function Evaluators(page: PageProps) {
  return (
    <ItemList
      page={page}
      section="evaluators"
      description="What a good output is. Each gives every attempt one score."
      list={listEvaluators}
      advice="Add an exact check, or have a model judge each output."
      columns={[
        { title: "Kind", width: 7, cell: (row) => EVALUATOR_KINDS[row.kind].label },
        { title: "Passes when", kind: "preview", cell: (row) => row.description },
        {
          title: "Calibration",
          width: 13,
          cell: ({ judgeCheck }) =>
            judgeCheck && !judgeWarning(judgeCheck) ? "Checked" : <CheckBadge judgeCheck={judgeCheck} />,
        },
        { title: "Version", width: 5.5, cell: (row) => row.version },
        timeColumn("Changed", "changedAt"),
      ]}
    />
  );
}
