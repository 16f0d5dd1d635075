import { AppError, type Result } from "@/lib/core/errors";
import { log } from "@/lib/platform/log";

/** Runs `work`, and returns a `Result` that is safe to send to a client. An unexpected error is only logged. */
export async function toResult<T>(work: () => Promise<T>): Promise<Result<T>> {
  try {
    return { ok: true, data: await work() };
  } catch (error) {
    if (error instanceof AppError) return { ok: false, error: error.body };
    log.error({ err: error }, "A request failed");
    return { ok: false, error: new AppError("internal").body };
  }
}
