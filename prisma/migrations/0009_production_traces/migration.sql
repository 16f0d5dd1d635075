-- No row is rewritten. Each new constraint and index reads its table once.

CREATE TABLE "ProductionTrace" (
    "id" UUID NOT NULL,
    "teamId" UUID NOT NULL,
    "input" TEXT NOT NULL,
    "output" TEXT NOT NULL,
    "preview" TEXT NOT NULL,
    "context" TEXT,
    "trace" TEXT NOT NULL,
    "latencyMs" INTEGER,
    "inputTokens" INTEGER,
    "outputTokens" INTEGER,
    "costUsd" DOUBLE PRECISION,

    CONSTRAINT "ProductionTrace_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "ProductionTrace_teamId_id_key" ON "ProductionTrace"("teamId", "id");

ALTER TABLE "Series" ALTER COLUMN "experimentId" DROP NOT NULL;

ALTER TABLE "Review" ALTER COLUMN "experimentId" DROP NOT NULL;

ALTER TABLE "Score"
    ALTER COLUMN "attemptId" DROP NOT NULL,
    ADD COLUMN "traceId" UUID,
    ADD CONSTRAINT "Score_teamId_traceId_fkey" FOREIGN KEY ("teamId", "traceId") REFERENCES "ProductionTrace"("teamId", "id") ON DELETE RESTRICT ON UPDATE CASCADE,
    ADD CONSTRAINT "Score_target_check" CHECK (("attemptId" IS NULL) <> ("traceId" IS NULL) AND ("traceId" IS NULL OR "otherAttemptId" IS NULL));

CREATE UNIQUE INDEX "Score_traceId_seriesId_key" ON "Score"("traceId", "seriesId") WHERE ("traceId" IS NOT NULL);

ALTER TABLE "Scenario"
    ALTER COLUMN "attemptId" DROP NOT NULL,
    ADD COLUMN "traceId" UUID,
    ADD CONSTRAINT "Scenario_teamId_traceId_fkey" FOREIGN KEY ("teamId", "traceId") REFERENCES "ProductionTrace"("teamId", "id") ON DELETE RESTRICT ON UPDATE CASCADE,
    ADD CONSTRAINT "Scenario_target_check" CHECK (("attemptId" IS NULL) <> ("traceId" IS NULL) AND ("traceId" IS NULL OR "otherAttemptId" IS NULL));

ALTER TABLE "PostedScore" RENAME COLUMN "attemptId" TO "outputId";
