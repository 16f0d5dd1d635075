import { defineConfig } from "prisma/config";

export default defineConfig({
  schema: "prisma/schema",
  migrations: { path: "prisma/migrations" },
  // Only `prisma migrate` connects, when a developer writes a migration. The server applies migrations itself.
  datasource: { url: process.env.DATABASE_URL ?? "postgresql://127.0.0.1/assay" },
});
