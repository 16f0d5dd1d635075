import { randomBytes } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { unavailable } from "@/lib/core/errors";
import type { Config } from "./config";
import { lockFile } from "./lock-file";

function prepare(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    accessSync(dataDir, constants.W_OK);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw unavailable(`The data folder ${dataDir} cannot be written (${code}); choose another with --data.`);
  }
}

/** Two processes in one embedded database would corrupt it. */
export function lockDataFolder(dataDir: string): () => void {
  prepare(dataDir);
  const release = lockFile(path.join(dataDir, "lock"));
  if (release) return release;

  throw unavailable(`Another Assay is using ${dataDir}; stop it, or choose another folder with --data.`);
}

export function isInUse(dataDir: string): boolean {
  prepare(dataDir);
  const release = lockFile(path.join(dataDir, "lock"));
  release?.();
  return !release;
}

export function secretSource({ secret, dataDir }: Config): string {
  return secret ? "ASSAY_SECRET" : path.join(dataDir, "secret");
}

/** ASSAY_SECRET, or else the folder's secret, made on first use. */
export function secretOf({ secret, dataDir }: Config): string {
  if (secret) return secret;
  const file = path.join(dataDir, "secret");
  if (!existsSync(file)) {
    prepare(dataDir);
    // A hard link is created atomically, and never replaces the secret of a process that started at the same time.
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, randomBytes(32).toString("base64url"), { mode: 0o600, flush: true });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(file)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(file, "utf8").trim();
}
