import { z } from "zod";
import { connectionRef } from "./model";

export const PROXY_ROOT = "/proxy/v1/connections";

/** A provider's request as the command line made it, with no key. */
export const proxiedCall = z.strictObject({
  connection: connectionRef,
  purpose: z.enum(["generation", "grading"]),
  url: z.url().max(4000),
  headers: z.record(z.string(), z.string().regex(/^[\x20-\x7e]*$/)),
  body: z.string(),
});

/** How long a call waits on the server for its connection's limits, before the client is told to retry. */
export const PROXY_WAIT_SECONDS = 30;
