import type { QueryConfig } from "pg";
import { RateLimiterPostgres, RateLimiterRes } from "rate-limiter-flexible";
import { AppError } from "@/lib/core/errors";
import { credentials } from "@/lib/core/people/schema";
import { verifyPassword } from "@/lib/platform/passwords";
import { runtime } from "@/lib/platform/runtime";

const WINDOW_SECONDS = 15 * 60;

/** Wrong guesses allowed in one window. */
const GUESSES = { account: 10, address: 100 };

function limiter(of: keyof typeof GUESSES): RateLimiterPostgres {
  return new RateLimiterPostgres({
    // The limiter names its statements, and a pooler such as PgBouncer may not keep a prepared one.
    storeClient: { query: ({ text, values }: QueryConfig) => runtime().pool.query(text, values) },
    storeType: "pool",
    tableName: "RateLimit",
    tableCreated: true,
    clearExpiredByTimeout: false,
    keyPrefix: of,
    points: GUESSES[of],
    duration: WINDOW_SECONDS,
  });
}

/** The user's id, or null for a wrong email or password. */
export async function checkCredentials(input: unknown, address: string): Promise<string | null> {
  const { email, password } = credentials.safeParse(input).data ?? {};
  if (!email || !password) return null;

  const { db } = runtime();
  const byAddress = limiter("address");
  const byAccount = limiter("account");
  try {
    // Counted before the password is checked, so that guesses sent together are all counted.
    await byAddress.consume(address);
    await byAccount.consume(email);
  } catch (error) {
    throw error instanceof RateLimiterRes ? new AppError("rate_limited") : error;
  }

  const user = await db.user.findUnique({ where: { email } });
  if (!(await verifyPassword(password, user?.passwordHash ?? undefined)) || !user) return null;

  await byAddress.reward(address);
  await byAccount.delete(email);
  await db.rateLimit.deleteMany({ where: { expire: { lt: Date.now() } } });
  return user.id;
}
