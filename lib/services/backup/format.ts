import { z } from "zod";

// A backup is gzipped text. Its first line is the header, and its last says "end". Each line between is a table's
// name, a space, and some of its rows as a JSON list.

export const FORMAT = "assay.backup/v1";

export const END = "end";

export const header = z.object({
  format: z.literal(FORMAT),
  createdAt: z.string(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })),
  /** The secret that encrypts the backup's keys, if the user asked to include it. */
  secret: z.string().optional(),
});
