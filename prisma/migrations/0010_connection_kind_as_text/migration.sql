-- As text, a new kind of connection needs no migration.
ALTER TABLE "Connection" ALTER COLUMN "kind" TYPE TEXT;

DROP TYPE "ConnectionKind";
