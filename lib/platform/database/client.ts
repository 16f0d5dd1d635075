import type { Prisma, PrismaClient } from "./generated/client";

export type * from "./generated/client";

export type Database = PrismaClient;

/** The database, or a transaction in it. Inside a transaction, using the outer client would wait for ever. */
export type Db = Prisma.TransactionClient;
