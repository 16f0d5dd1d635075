-- AlterTable
ALTER TABLE "PublishGate" ADD COLUMN     "ignoredIds" UUID[] DEFAULT ARRAY[]::UUID[];

-- AlterTable
ALTER TABLE "DatasetVersion" ADD COLUMN     "ranAt" TIMESTAMPTZ(3);

-- Until now, only its message said that an upload had made a version.
UPDATE "DatasetVersion" SET "ranAt" = "createdAt" WHERE message = 'From the suite';
