import { AppError, type Result } from "@/lib/core/errors";
import { log } from "@/lib/platform/log";

/** Turns an outcome into what may leave the server. An unexpected error goes to the log and no further. */
export async function toResult<T>(work: () => Promise<T>): Promise<Result<T>> {
  try {
    return { ok: true, data: await work() };
  } catch (error) {
    if (error instanceof AppError) return { ok: false, error: error.body };
    log.error({ err: error }, "A request failed");
    return { ok: false, error: new AppError("internal").body };
  }
}
