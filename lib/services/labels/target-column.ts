import { raw } from "sql-template-tag";
import type { Review } from "@/lib/platform/database/client";

/** The column by which a review's scenarios and their scores say what they are of. */
export const targetColumnOf = ({ experimentId }: Pick<Review, "experimentId">) =>
  raw(experimentId ? '"attemptId"' : '"traceId"');
