import { z } from "zod";
import { experimentRecordOf, readSummary, SUMMARY_USES } from "@/app/_api/experiment-records";
import { calling, jsonReply, listing, route, streamedList, streaming } from "@/app/_api/operation";
import { byPlace, parseCursor } from "@/app/_api/paging";
import { anyJson } from "@/lib/core/case/schema";
import { comparisonRecord } from "@/lib/core/compare/api";
import { pairQuery } from "@/lib/core/compare/schema";
import { invalid } from "@/lib/core/errors";
import {
  attemptRecord,
  experimentRecord,
  generationStatus,
  generationStatusOf,
  overallStatus,
  runSummary,
} from "@/lib/core/experiment/api";
import { ATTEMPT_STATUSES } from "@/lib/core/experiment/attempts";
import { scoreInput } from "@/lib/core/score/definition";
import { evidenceRecord } from "@/lib/core/suite/upload";
import { traceSchema } from "@/lib/core/trace/schema";
import { id } from "@/lib/core/values/schemas";
import { count } from "@/lib/core/web/api";
import {
  getAttemptRecord,
  listAttemptRecords,
  streamAttemptRecords,
} from "@/lib/services/attempts/attempt-records";
import { getComparisonRecord } from "@/lib/services/compare/comparison-record";
import { readTraces } from "@/lib/services/results/export-results";
import { getEvidence } from "@/lib/services/results/get-evidence";
import { getRun } from "@/lib/services/results/get-run";
import { postScore } from "@/lib/services/scores/post-score";

const exportedScore = z.object({
  name: z.string(),
  value: z.union([z.number(), z.boolean(), z.string()]).nullable(),
  data_type: z.string(),
  comment: z.string().nullable(),
});

const question = z.object({ question_id: z.string(), question: anyJson, ground_truth_answer: anyJson });

const traceExport = z.object({
  id,
  status: generationStatus.describe("It is `running` until grading has finished too."),
  overallStatus,
  score: z
    .object({
      summary_scores: z.array(
        z.object({
          name: z.string(),
          data_type: z.string(),
          avg: z.number().nullable(),
          std: z.number().nullable(),
          total_pairs: count,
          errored: count,
          missing: count,
          checked_against_people: z.boolean().optional(),
        }),
      ),
      traces: z
        .array(
          z.union([
            question.extend({
              trace_id: id,
              repetition: count,
              llm_answer: anyJson,
              status: z.string(),
              error: z.string().nullable(),
              latency_ms: count.nullable(),
              cost_usd: z.number().nullable(),
              scores: z.array(exportedScore),
            }),
            question.extend({
              llm_answers: z.array(anyJson),
              trace_ids: z.array(id),
              statuses: z.array(z.string()),
              scores: z.array(z.array(exportedScore)),
            }),
          ]),
        )
        .optional(),
    })
    .nullable()
    .describe("Null while it runs."),
});

const wholeExport = z.object({
  experiment: experimentRecord,
  summary: runSummary,
  comparison: comparisonRecord.nullable().describe("With `baseline`."),
  items: z.array(attemptRecord),
});

export const resultRoutes = [
  route({
    at: "GET /evaluation/experiments/{experimentId}/compare",
    summary: "Compare an experiment with a baseline",
    input: pairQuery.strict(),
    data: comparisonRecord,
    ...calling(getComparisonRecord),
  }),
  route({
    at: "GET /evaluation/experiments/{experimentId}/evidence",
    summary: "Read a stopped experiment's automatic scores by case, with no text, to compare with elsewhere",
    input: z.strictObject({ experimentId: id }),
    data: evidenceRecord,
    ...calling(getEvidence),
  }),
  listing({
    at: "GET /evaluation/experiments/{experimentId}/items",
    summary: "List an experiment's attempts with their outputs and scores",
    uses: [listAttemptRecords],
    input: byPlace.extend({ experimentId: id, status: z.enum(ATTEMPT_STATUSES).optional() }),
    row: attemptRecord,
    async run({ cursor, limit: size, ...query }, caller) {
      const place = parseCursor(cursor);
      const { rows, next } = await listAttemptRecords(caller, {
        ...query,
        size,
        after: place && { position: place[0], repetition: place[1] },
      });
      return { rows, next: next && `${next.position}.${next.repetition}` };
    },
  }),
  route({
    at: "GET /evaluation/items/{attemptId}",
    summary: "Read an attempt with its trace",
    input: z.strictObject({ attemptId: id }),
    data: attemptRecord.extend({ trace: traceSchema }),
    ...calling(getAttemptRecord),
  }),
  route({
    at: "POST /evaluation/experiments/{experimentId}/scores",
    summary:
      "Post a score that was worked out elsewhere. A repeat is a resource_conflict, which means that it stands",
    input: scoreInput,
    status: 201,
    data: z.object({ id, attemptId: id }),
    ...calling(postScore),
  }),
  streaming({
    at: "GET /evaluation/experiments/{experimentId}/export",
    summary: "Read a stopped experiment whole: its record, summary, comparison and attempts",
    uses: [...SUMMARY_USES, getComparisonRecord, streamAttemptRecords],
    input: pairQuery.partial({ baseline: true }).strict(),
    reply: z.object({ data: wholeExport }),
    async run({ baseline, ...query }, caller) {
      const { experimentId } = query;
      const run = await getRun(caller, { experimentId });
      if (run.moving) throw invalid("The experiment is still running. Export it once it has stopped.");

      const data = wholeExport.parse({
        experiment: experimentRecordOf(run),
        summary: await readSummary(caller, experimentId),
        comparison: baseline ? await getComparisonRecord(caller, { ...query, baseline }) : null,
        items: [],
      });
      return streamedList(data, 1, await streamAttemptRecords(caller, { experimentId }));
    },
  }),
  streaming({
    at: "GET /api/v1/evaluations/{experimentId}",
    summary: "Read an experiment's scores and traces, by row or grouped by case",
    uses: [readTraces],
    input: z
      .strictObject({
        experimentId: id,
        get_trace_info: z.boolean().default(false).describe("Adds `traces`."),
        export_format: z.enum(["row", "grouped"]).default("row"),
      })
      .refine((query) => query.get_trace_info || query.export_format === "row", {
        path: ["export_format"],
        error: "grouped requires get_trace_info=true.",
      }),
    reply: z.object({ data: traceExport }),
    async run({ experimentId, get_trace_info, export_format: layout }, caller) {
      const { run, results } = await readTraces(caller, { experimentId, layout });
      const stage = generationStatusOf(run.status, run.progress);
      const about = {
        id: run.id,
        status: run.moving && stage === "completed" ? "running" : stage,
        overallStatus: run.status,
      };

      const score = results && { summary_scores: results.summaries };
      if (!results || !get_trace_info) return jsonReply({ data: { ...about, score } });
      return streamedList({ ...about, score: { ...score, traces: [] } }, 2, results.traces);
    },
  }),
];
