/** Vitest's limits. They only end a test that hangs, so they leave room for a machine that is several times slower. */
export const TIME_LIMITS = { testTimeout: 300_000, hookTimeout: 300_000 };
