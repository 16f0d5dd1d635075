import { AppError, invalid } from "@/lib/core/errors";

/** An error with a line for each mistake, which already says where that mistake is. */
export class Mistakes extends AppError {
  constructor(readonly lines: string[]) {
    super("invalid_request", lines.join(" "));
  }
}

/** A `catch` handler for the set-up phase, which reports any refusal as a usage error. */
export function asBadUsage(error: unknown): never {
  throw error instanceof AppError && error.code !== "invalid_request" ? invalid(error.message) : error;
}
