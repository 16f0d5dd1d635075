CREATE TABLE "SecretCheck" (
    "id" INTEGER NOT NULL,
    "sealed" TEXT NOT NULL,

    CONSTRAINT "SecretCheck_pkey" PRIMARY KEY ("id")
);
