import { AppError } from "@/lib/core/errors";

/** The engine names a faulty field within a configuration, which an input holds under `config`. */
export function inConfig(error: unknown): never {
  throw error instanceof AppError && error.field
    ? new AppError(error.code, error.message, `config.${error.field}`)
    : error;
}
