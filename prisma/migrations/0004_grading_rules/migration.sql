ALTER TABLE "GradingPass" ADD COLUMN "rules" INTEGER NOT NULL DEFAULT 1;
ALTER TABLE "GradingPass" ALTER COLUMN "rules" DROP DEFAULT;

-- A pass with no verdict yet will give them all by the second edition.
UPDATE "GradingPass" p SET "rules" = 2
WHERE NOT EXISTS (
  SELECT FROM "Score" s WHERE s."seriesId" = p."seriesId" AND s.status IN ('graded', 'errored', 'skipped')
);

-- Any evaluator but an assertion grades as before, unless an attempt called tools or has its reasoning in its output.
-- That is decided for a whole dataset, so that experiments which compared with each other still do.
WITH changed AS (
  SELECT DISTINCT e."datasetId"
  FROM "AttemptBody" b
  JOIN "Attempt" a ON a.id = b."attemptId"
  JOIN "Experiment" e ON e.id = a."experimentId"
  WHERE b.trace LIKE '%"kind":"tool\_call"%' OR b.output ~ '</?(think|THINK|thinking|thought)>|\[/?THINK\]'
)
UPDATE "GradingPass" p SET "rules" = 2
FROM "EvaluatorVersion" v, "Series" s, "Experiment" e
WHERE v.id = p."evaluatorVersionId" AND s.id = p."seriesId" AND e.id = s."experimentId"
  AND v.config NOT LIKE '%"kind":"assertion"%'
  AND e."datasetId" NOT IN (SELECT "datasetId" FROM changed);
