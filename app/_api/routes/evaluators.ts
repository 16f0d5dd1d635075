import { z } from "zod";
import { calling, archiving, listing, route } from "@/app/_api/operation";
import { byAge, newestFirst } from "@/app/_api/paging";
import { anyJson } from "@/lib/core/case/schema";
import { evaluatorConfig } from "@/lib/core/evaluator/schema";
import { definitionShape } from "@/lib/core/score/api";
import { definitionInput, evaluatorSetup } from "@/lib/core/score/definition";
import type { Json } from "@/lib/core/values/json";
import { id } from "@/lib/core/values/schemas";
import { count, time } from "@/lib/core/web/api";
import { archiveEvaluator } from "@/lib/services/archive/archive";
import { createDefinition, listDefinitions } from "@/lib/services/evaluators/definitions";
import { getEvaluator } from "@/lib/services/evaluators/get-evaluator";
import { listEvaluators } from "@/lib/services/evaluators/list-evaluators";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { setUpEvaluator } from "@/lib/services/evaluators/set-up-evaluator";

const definitionRecord = definitionShape.extend({ id }).meta({ id: "Definition" });

const versionIds = z.object({ definitionId: id, evaluatorId: id, evaluatorVersion: count });

export const evaluatorRoutes = [
  listing({
    at: "GET /evaluation/definitions",
    summary: "List score definitions",
    input: byAge.omit({ archived: true }),
    row: definitionRecord,
    ...newestFirst(listDefinitions),
  }),
  route({
    at: "POST /evaluation/definitions",
    summary: "Define a score. The same name and shape again give the same one",
    input: definitionInput,
    status: 201,
    data: definitionRecord,
    ...calling(createDefinition),
  }),
  route({
    at: "POST /evaluation/evaluators/setup",
    summary: "Save a definition, an evaluator and its first version, together or not at all",
    input: evaluatorSetup,
    status: 201,
    data: versionIds,
    ...calling(setUpEvaluator),
  }),
  listing({
    at: "GET /evaluation/evaluators",
    summary: "List evaluators, each as its latest version",
    input: byAge,
    row: z.object({ id, name: z.string(), kind: z.string(), version: count, definitionId: id }),
    ...newestFirst(listEvaluators),
  }),
  route({
    at: "GET /evaluation/evaluators/{id}",
    summary: "Read an evaluator and its versions, the latest first",
    uses: [getEvaluator],
    input: z.strictObject({ id }),
    data: z.object({
      id,
      name: z.string(),
      archived: z.boolean(),
      versions: z.array(z.object({ version: count, definitionId: id, createdAt: time, config: anyJson })),
    }),
    async run({ id: evaluatorId }, caller) {
      const { versions, ...evaluator } = await getEvaluator(caller, { evaluatorId });
      return {
        ...evaluator,
        versions: versions.map((row) => ({ ...row, version: row.number, config: row.config as Json })),
      };
    },
  }),
  archiving("an evaluator", "/evaluation/evaluators", archiveEvaluator),
  route({
    at: "POST /evaluation/evaluators/{evaluatorId}/versions",
    summary: "Add a version. The same configuration again gives the latest one",
    uses: [saveEvaluator],
    input: z.strictObject({ evaluatorId: id, config: evaluatorConfig }),
    status: 201,
    data: versionIds,
    async run(input, caller) {
      const { id: evaluatorId, version, definitionId } = await saveEvaluator(caller, input);
      return { evaluatorId, evaluatorVersion: version, definitionId };
    },
  }),
];
