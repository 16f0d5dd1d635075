import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { invalid } from "@/lib/core/errors";

export interface Config {
  dataDir: string;
  /** Without it the database is embedded, in `dataDir`. */
  databaseUrl?: string;
  /** Without it one is made and kept in `dataDir`. */
  secret?: string;
  /** Where people reach the console, if not at the address that it listens on. */
  publicUrl?: string;
}

export function packageFile(...parts: string[]): string {
  return path.join(path.dirname(createRequire(import.meta.url).resolve("assay/package.json")), ...parts);
}

export function readConfig({ data }: { data?: string }): Config {
  const { ASSAY_DATA, DATABASE_URL, ASSAY_SECRET, ASSAY_URL } = process.env;

  if (DATABASE_URL && !/^postgres(ql)?:\/\//.test(DATABASE_URL)) {
    throw invalid("DATABASE_URL must start with postgresql://; unset it to use the embedded database.");
  }
  if (ASSAY_SECRET && ASSAY_SECRET.length < 16) {
    throw invalid(
      "ASSAY_SECRET must have at least 16 characters; `openssl rand -base64 32` makes a good one.",
    );
  }
  if (ASSAY_URL && !(/^https?:\/\//.test(ASSAY_URL) && URL.canParse(ASSAY_URL))) {
    throw invalid("ASSAY_URL must be an address such as https://assay.example.com.");
  }

  return {
    dataDir: path.resolve(data ?? (ASSAY_DATA || path.join(os.homedir(), ".assay"))),
    databaseUrl: DATABASE_URL || undefined,
    secret: ASSAY_SECRET || undefined,
    publicUrl: ASSAY_URL ? new URL(ASSAY_URL).origin : undefined,
  };
}
