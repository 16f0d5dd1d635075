import { z } from "zod";
import { cellsReader } from "@/lib/core/compare/arm";
import { casesQuery, type CasesQuery } from "@/lib/core/compare/schema";
import { invalid } from "@/lib/core/errors";
import { isGraded } from "@/lib/core/stats/cells";
import { mean } from "@/lib/core/stats/moments";
import { parseJson, stringifyJson } from "@/lib/core/values/json";
import { clip, listOf } from "@/lib/core/values/text";
import { downloadOf, writeJsonList, writeTable, type Rows } from "@/lib/files/write-table";
import type { Db } from "@/lib/platform/database/client";
import { attemptsPerRead } from "../attempts/attempts-per-read";
import { readAttempts } from "../attempts/read-attempts";
import { chunksOf } from "../chunks";
import { caseOf } from "../datasets/revisions";
import { found, useCase } from "../use-case";
import { describeComparison } from "./compare-experiments";
import { selectCases } from "./compared-cases";
import { primaryPassId, type LoadedComparison } from "./load-comparison";

const COLUMNS = [
  "candidate",
  "case_id",
  "change",
  "unmatched",
  "flaky",
  "input",
  "expected",
  "repetition",
] as const;

const SIDE_COLUMNS = ["score", "output", "reason"] as const;

/** A row for each candidate, case and repetition that the filters match. JSON has the report as well. */
export const exportComparison = useCase({
  permission: "evaluation.read",
  input: casesQuery.extend({ format: z.enum(["csv", "xlsx", "json"]) }),
  async run({ format, ...query }, context) {
    const { arms, stopped } = await describeComparison(context, query);
    if (!stopped) throw invalid("An experiment is still running. Export the comparison once it has stopped.");

    const { loaded, report } = stopped;
    const name = clip(
      `${listOf(loaded.candidates.map((arm) => arm.name))} against ${loaded.baseline.name}`,
      150,
    );
    const columns = [
      ...COLUMNS,
      ...["baseline", "candidate"].flatMap((side) => SIDE_COLUMNS.map((column) => `${side}_${column}`)),
    ];
    const rows = rowsOf(context.db, loaded, query);
    if (format !== "json") return writeTable(name, format, columns, rows);

    const { verdict, headline, caveats, contests } = report;
    const summary = {
      verdict,
      headline,
      caveats,
      arms: arms.map(({ name, run }) => ({ id: run.id, name, ...run.expense })),
      comparisons: contests,
    };
    const recordOf = (row: Rows[number]) =>
      Object.fromEntries(columns.map((column, index) => [column, row[index] ?? null]));
    return downloadOf(
      name,
      format,
      writeJsonList(`{"summary":${stringifyJson(summary)},"rows":`, rows, recordOf, "}"),
    );
  },
});

async function* rowsOf(db: Db, loaded: LoadedComparison, query: CasesQuery): AsyncGenerator<Rows> {
  for (const focus of loaded.candidates) {
    const { cases } = await selectCases(db, { ...loaded, focus }, query);
    const arms = [loaded.baseline, focus];
    const cellsOf = cellsReader(loaded.baseline.evidence, focus.evidence, loaded.primary?.key);
    const seriesIds = arms.map((arm) => {
      const passId = primaryPassId(loaded, arm);
      return arm.experiment.series.find(({ pass }) => pass && pass.id === passId)?.id;
    });

    const perRead = await attemptsPerRead(
      db,
      arms.map(({ experiment }) => experiment.id),
    );
    const perCase = loaded.baseline.experiment.repetitions + focus.experiment.repetitions;
    for (const batch of chunksOf(cases, Math.ceil(perRead / perCase))) {
      const byId = await readAttempts(
        db,
        batch.flatMap(({ baseline, candidate }) =>
          [baseline, candidate].flatMap((side) => side?.attemptIds ?? []),
        ),
      );

      yield batch.flatMap(({ caseId, change, mismatch, isFlaky, baseline, candidate }) => {
        const sides = [baseline, candidate] as const;
        return Array.from(
          { length: Math.max(...sides.map((side) => side?.attemptIds.length ?? 0)) },
          (_, repetition) => {
            const pair = sides.map((side) => byId.get(side?.attemptIds[repetition] ?? ""));
            const { input, expected } = caseOf(found(pair[1] ?? pair[0], "attempt"));
            const own = pair.flatMap((attempt, index) => {
              const cell = cellsOf(sides)[index]?.[repetition];
              const reason =
                attempt?.error ??
                attempt?.scores.find(({ seriesId }) => seriesIds.includes(seriesId))?.comment ??
                undefined;
              return [
                isGraded(cell) ? mean([cell].flat()) : cell,
                attempt?.output ? parseJson(attempt.output) : undefined,
                reason,
              ];
            });
            return [focus.name, caseId, change, mismatch, isFlaky, input, expected, repetition + 1, ...own];
          },
        );
      });
    }
  }
}
