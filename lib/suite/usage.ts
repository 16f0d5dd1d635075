import { AppError, invalid } from "@/lib/core/errors";

/** An error of several lines, each about one mistake. */
export class Mistakes extends AppError {
  constructor(readonly lines: string[]) {
    super("invalid_request", lines.join(" "));
  }
}

/** For `catch`, before anything has been paid for: whatever was refused, the job was set up wrongly. */
export function asBadUsage(error: unknown): never {
  throw error instanceof AppError && error.code !== "invalid_request" ? invalid(error.message) : error;
}
