import type { Db } from "@/lib/platform/database/client";
import { caseOf, previewCase } from "../datasets/revisions";
import { found } from "../use-case";
import type { Subject } from "./load-samples";

/** Adds the start of each subject's input and outputs, for a list. */
export async function withPreviews<Given extends Subject>(db: Db, subjects: Given[]) {
  const attempts = await db.attempt.findMany({
    where: {
      id: {
        in: subjects.flatMap(({ attemptId, otherAttemptId }) => [attemptId, otherAttemptId ?? attemptId]),
      },
    },
    include: { revision: { omit: { searchText: true } }, body: { select: { preview: true } } },
  });
  const attemptOf = (attemptId: string | null) => attempts.find(({ id }) => id === attemptId);

  return subjects.map((subject) => {
    const { revision, body } = found(attemptOf(subject.attemptId), "attempt");
    return {
      ...subject,
      ...previewCase(caseOf(revision)),
      output: body?.preview ?? null,
      baselineOutput: attemptOf(subject.otherAttemptId)?.body?.preview ?? null,
    };
  });
}
