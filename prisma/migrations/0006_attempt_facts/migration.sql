ALTER TABLE "Attempt" ADD COLUMN "truncated" BOOLEAN NOT NULL DEFAULT false;

ALTER TABLE "AttemptBody" ADD COLUMN "sealedSecrets" TEXT;

-- Until now only the trace said so. Within a step's own text these quotation marks would be escaped.
UPDATE "Attempt" a SET "truncated" = true
FROM "AttemptBody" b
WHERE b."attemptId" = a.id AND a.status = 'succeeded'
  AND strpos(b.trace, '"kind":"response","title":"Cut off at the token limit"') > 0;

-- A digest is a copy of figures. Its latency left time-outs out, and it had neither count.
UPDATE "Experiment" e
SET digest = jsonb_set(e.digest::jsonb, '{costs,expense}', (e.digest::jsonb #> '{costs,expense}') || (
  SELECT jsonb_build_object(
    'median', percentile_cont(0.5) WITHIN GROUP (ORDER BY a."latencyMs"),
    'p95', percentile_cont(0.95) WITHIN GROUP (ORDER BY a."latencyMs"),
    'timedOut', count(*) FILTER (WHERE a."errorCode" = 'timeout'),
    'truncated', count(*) FILTER (WHERE a."truncated")
  )
  FROM "Attempt" a WHERE a."experimentId" = e.id AND (a.status = 'succeeded' OR a."errorCode" = 'timeout')
))::text
WHERE strpos(e.digest, '"expense":{') > 0;
