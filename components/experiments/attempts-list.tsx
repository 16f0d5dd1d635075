import { keepPreviousData } from "@tanstack/react-query";
import { UserCheck } from "lucide-react";
import { parseAsString, parseAsStringEnum, useQueryStates } from "nuqs";
import type { RequestOutput } from "@/lib/actions/requests";
import type { ExperimentRun } from "@/lib/actions/views";
import { ATTEMPT_FILTERS, failureName, type AttemptFilter } from "@/lib/core/attempts";
import type { SeriesInfo } from "@/lib/core/compare/arm";
import { formatDuration } from "@/lib/core/format";
import { areDistinct } from "@/lib/core/schemas/common";
import { useDebounced } from "../data/use-debounced";
import { useRequestQuery } from "../data/use-request";
import { PAGE_PARAMS } from "../ui/list-params";
import { LiveList } from "../ui/live-list";
import { Segmented } from "../ui/segmented";
import { Loading } from "../ui/spinner";
import { RowButton, Table, Td, Th, Tr } from "../ui/table";
import { Blank, Preview } from "../ui/value";
import { AttemptSheet } from "./attempt-sheet";
import { ScoreChip } from "./score-chip";

const FILTERS = Object.entries(ATTEMPT_FILTERS).map(([value, label]) => ({
  value: value as AttemptFilter,
  label,
}));

const PARAMS = {
  ...PAGE_PARAMS,
  filter: parseAsStringEnum(FILTERS.map(({ value }) => value)).withDefault("all"),
  attempt: parseAsString,
};

export function AttemptsList({ run, series }: { run: ExperimentRun; series: SeriesInfo[] }) {
  const [{ search, page, filter, attempt }, setParams] = useQueryStates(PARAMS);
  const hasTwoPasses = !areDistinct(
    series.flatMap(({ evaluator, isPairwise }) => (evaluator && !isPairwise ? evaluator.id : [])),
  );
  const query = useRequestQuery(
    "listAttempts",
    { experimentId: run.id, search: useDebounced(search).value, page, filter },
    { placeholderData: keepPreviousData, refetchInterval: run.moving && 1500 },
  );

  return (
    <>
      <LiveList
        noun="attempts"
        // The page above already says when a running experiment is out of reach.
        query={{
          data: query.data,
          isPlaceholderData: query.isPlaceholderData,
          error: run.moving ? null : query.error,
        }}
        tools={
          <Segmented
            label="Show"
            value={filter}
            options={FILTERS.filter(({ value }) => value !== "differing" || hasTwoPasses)}
            onChange={(next) => setParams({ filter: next, page: null })}
          />
        }
        empty={run.status === "queued" && <Loading />}
      >
        {(rows) => <AttemptsTable {...{ rows, run, series }} onOpen={(id) => setParams({ attempt: id })} />}
      </LiveList>
      {attempt && (
        <AttemptSheet
          attemptId={attempt}
          siblings={query.data?.rows.map(({ id }) => id) ?? []}
          onShow={(id) => setParams({ attempt: id })}
        />
      )}
    </>
  );
}

type Row = RequestOutput<"listAttempts">["rows"][number];

function AttemptsTable({
  rows,
  run,
  series,
  onOpen,
}: {
  rows: Row[];
  run: ExperimentRun;
  series: SeriesInfo[];
  onOpen(id: string): void;
}) {
  const hasLatency = run.spend.some(({ purpose }) => purpose === "generation");
  return (
    <Table label="Attempts" style={{ minWidth: `${42 + series.length * 8}rem` }}>
      <thead>
        <tr>
          <Th className="w-44">Case</Th>
          <Th>Input</Th>
          <Th>Output</Th>
          {series.map(({ key, definition, source }) => (
            <Th key={key} className="w-32" title={definition.name}>
              {source === "human" && (
                <UserCheck role="img" aria-label="People:" className="mr-1 inline size-3.5" />
              )}
              {definition.name}
            </Th>
          ))}
          {hasLatency && <Th className="w-24 text-right">Latency</Th>}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <Tr key={row.id}>
            <Td>
              <RowButton onClick={() => onOpen(row.id)}>
                {row.caseId}
                {run.repetitions > 1 && <span className="font-normal text-muted"> · {row.repetition}</span>}
              </RowButton>
            </Td>
            <Td className="text-muted">
              <Preview text={row.input} />
            </Td>
            <Td>
              <Outcome row={row} isMoving={run.moving} />
            </Td>
            {series.map(({ key, definition }, index) => {
              const { cell = "missing", choice } = row.scores[index] ?? {};
              const hasRun = row.status !== "queued" && row.status !== "invoking";
              return (
                <Td key={key}>
                  {hasRun && cell !== null && (
                    <ScoreChip cell={cell} choice={choice} definition={definition} />
                  )}
                </Td>
              );
            })}
            {hasLatency && (
              <Td className="text-right text-muted">
                {row.latencyMs !== null && formatDuration(row.latencyMs)}
              </Td>
            )}
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}

function Outcome({ row, isMoving }: { row: Row; isMoving: boolean }) {
  if (row.status === "succeeded") return <Preview text={row.preview} />;
  if (row.status === "queued") return <Blank>{isMoving ? "Queued" : "Not run"}</Blank>;
  if (row.status === "invoking") return <Blank>Running…</Blank>;
  return (
    <span className="text-muted">
      <span className="font-medium text-warn">{failureName(row.errorCode)}.</span> {row.preview}
    </span>
  );
}
