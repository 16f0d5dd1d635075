import { Check } from "lucide-react";
import type { RequestOutput } from "@/lib/actions/requests";
import type { ReviewView } from "@/lib/actions/views";
import { Badge } from "../ui/badge";
import { cn } from "../ui/cn";
import { RowButton, Table, Td, Th, Tr, WIDE_ONLY } from "../ui/table";
import { Preview } from "../ui/value";

type Row = RequestOutput<"listScenarios">["rows"][number];

function Status({ row: { state, labelCount, isDisputed, labels }, wanted }: { row: Row; wanted: number }) {
  if (state === "none") return <Badge>No output</Badge>;
  if (state === "running") return <Badge tone="accent">Running</Badge>;
  if (state === "failed") return <Badge tone="bad">Run failed</Badge>;
  if (isDisputed) return <Badge tone="warn">Disagreement</Badge>;
  if (labelCount < wanted)
    return <Badge>{labelCount === 0 ? "To label" : `${labelCount} of ${wanted} labels`}</Badge>;
  return (
    <Badge tone="good">
      <Check /> {labels[0]?.kind === "settlement" ? "Settled" : "Done"}
    </Badge>
  );
}

export function ScenariosTable({
  review,
  rows,
  onOpen,
}: {
  review: ReviewView;
  rows: Row[];
  onOpen(scenarioId: string): void;
}) {
  return (
    <Table label="Scenarios" className="min-w-220 max-sm:min-w-0">
      <thead>
        <tr>
          <Th className="w-21 sm:w-44">Scenario</Th>
          <Th className="w-32">Status</Th>
          <Th>Input</Th>
          {!review.isPairwise && <Th className={WIDE_ONLY}>Output</Th>}
          <Th className={WIDE_ONLY}>{review.seesOthers ? "Labels" : "Your label"}</Th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <Tr key={row.id}>
            <Td>
              <RowButton aria-label={`Annotate scenario ${row.number}`} onClick={() => onOpen(row.id)}>
                {row.number} <span className="ml-1 font-normal text-muted">{row.caseId}</span>
              </RowButton>
            </Td>
            <Td>
              <Status row={row} wanted={review.labelsPerScenario} />
            </Td>
            <Td>
              <Preview text={row.input} />
            </Td>
            {!review.isPairwise && (
              <Td className={cn("text-muted", WIDE_ONLY)}>
                <Preview text={row.output} />
              </Td>
            )}
            <Td className={cn("space-x-1", WIDE_ONLY)}>
              {row.labels.map(({ kind, rater, isMine, text }, index) => (
                <Badge key={index} tone={kind === "settlement" ? "accent" : "neutral"}>
                  {review.seesOthers && (
                    <span className="font-normal">
                      {kind === "settlement" ? "Settled" : isMine ? "You" : rater}:
                    </span>
                  )}{" "}
                  <span className="text-ink">{text || "Note"}</span>
                </Badge>
              ))}
              {row.isHidden && <span className="text-muted">Hidden until you label it</span>}
              {row.hasDraft && <Badge tone="warn">Draft</Badge>}
            </Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
