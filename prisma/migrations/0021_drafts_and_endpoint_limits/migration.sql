ALTER TABLE "Judge" ADD COLUMN "draft" BOOLEAN NOT NULL DEFAULT false, ADD COLUMN "archived" TEXT, ADD COLUMN "promotion" TEXT;
ALTER TABLE "Endpoint" ADD COLUMN "projects" TEXT, ADD COLUMN "budget" TEXT;

CREATE TABLE "EndpointSpending" (
    "endpointId" TEXT NOT NULL,
    "month" TEXT NOT NULL,
    "dollars" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "EndpointSpending_pkey" PRIMARY KEY ("endpointId","month")
);
ALTER TABLE "EndpointSpending" ADD CONSTRAINT "EndpointSpending_endpointId_fkey" FOREIGN KEY ("endpointId") REFERENCES "Endpoint"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CREATE TABLE "TestLook" (
    "judgeId" INTEGER NOT NULL,
    "question" TEXT NOT NULL,
    "thresholds" TEXT NOT NULL,

    CONSTRAINT "TestLook_pkey" PRIMARY KEY ("judgeId","question","thresholds")
);
ALTER TABLE "TestLook" ADD CONSTRAINT "TestLook_judgeId_fkey" FOREIGN KEY ("judgeId") REFERENCES "Judge"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CREATE TABLE "SuggestionRound" (
    "id" SERIAL NOT NULL,
    "judgeId" INTEGER NOT NULL,
    "state" "JobState" NOT NULL DEFAULT 'running',
    "error" TEXT,
    "body" TEXT NOT NULL,

    CONSTRAINT "SuggestionRound_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "SuggestionRound_judgeId_idx" ON "SuggestionRound"("judgeId");
ALTER TABLE "SuggestionRound" ADD CONSTRAINT "SuggestionRound_judgeId_fkey" FOREIGN KEY ("judgeId") REFERENCES "Judge"("id") ON DELETE CASCADE ON UPDATE CASCADE;
