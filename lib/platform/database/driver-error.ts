/** The database's own SQLSTATE and message, which Prisma wraps. */
export function databaseErrorIn(error: unknown): { originalCode?: string; originalMessage?: string } {
  const { meta } = error as { meta?: { driverAdapterError?: { cause?: object } } };
  return meta?.driverAdapterError?.cause ?? {};
}
