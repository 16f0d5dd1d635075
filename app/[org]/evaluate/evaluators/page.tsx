import { openConsole, type PageProps } from "@/app/_support/open-console";
import { CheckBadge } from "@/components/evaluators/check-badge";
import { ItemTable } from "@/components/shell/item-table";
import { ListPage } from "@/components/shell/list-page";
import { loadListParams } from "@/components/ui/list-params";
import { Time } from "@/components/ui/time";
import { judgeWarning } from "@/lib/core/evaluator/judge-check";
import { EVALUATOR_KINDS } from "@/lib/core/evaluator/schema";
import { listEvaluators } from "@/lib/services/evaluators/list-evaluators";

export default async function Evaluators({ params, searchParams }: PageProps) {
  const { read, paths } = await openConsole(params);
  const { rows, total } = await read(listEvaluators, await loadListParams(searchParams));

  return (
    <ListPage
      section="evaluators"
      description="What a good output is. Each gives every attempt one score."
      total={total}
      advice="Add an exact check, or have a model judge each output."
    >
      <ItemTable
        label="Evaluators"
        rows={rows}
        hrefOf={({ id }) => paths.item("evaluators", id)}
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
          { title: "Changed", width: 10.5, cell: (row) => <Time value={row.changedAt} /> },
        ]}
      />
    </ListPage>
  );
}
