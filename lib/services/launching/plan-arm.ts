import sql from "sql-template-tag";
import { traitsOf } from "@/lib/core/agent/schema";
import type { Case } from "@/lib/core/case/cases";
import { invalid } from "@/lib/core/errors";
import type { LaunchPlan } from "@/lib/core/experiment/launch";
import { plural } from "@/lib/core/values/text";
import type { Agent } from "@/lib/engine/agents/agent";
import { tryAgent } from "@/lib/engine/readiness";
import type { Database } from "@/lib/platform/database/client";
import { loadAgent, missingParts } from "../agents/load-agent";
import { configOf } from "../agents/snapshots";
import { inVersionSql } from "../datasets/revisions";
import { query } from "../query";
import { found } from "../use-case";
import type { Selection } from "./selection";

/** One agent of a launch. */
export async function planArm(
  db: Database,
  version: Selection,
  snapshotId: string,
  { repetitions: wanted, toolPolicy }: LaunchPlan,
  isForReview: boolean,
) {
  const where = { id: snapshotId, teamId: version.dataset.teamId };
  const snapshot = found(
    await db.snapshot.findFirst({ where, include: { agent: true, upload: true } }),
    "agent",
  );
  const { upload } = snapshot;
  const { name } = snapshot.agent;

  // A file has only so many repetitions, and playing one back twice would pass for more evidence.
  const repetitions = Math.min(wanted, upload?.repetitions ?? wanted);
  const notes: string[] = [];
  if (upload && upload.repetitions !== wanted) {
    notes.push(
      `${name}'s file has ${plural(upload.repetitions, "repetition")}, and ${repetitions} will be used.`,
    );
  }

  if (upload) {
    const [{ matched } = { matched: 0 }] = await query<{ matched: number }>(
      db,
      sql`
      SELECT count(*)::int AS matched FROM "RecordedOutput" o
      WHERE o."uploadId" = ${upload.id}::uuid AND o.repetition <= ${repetitions} AND o."caseId" IN (
        SELECT "caseId" FROM "CaseRevision" WHERE ${inVersionSql(version.dataset.id, version.version, version.slice?.caseIds)})`,
    );
    if (matched === 0)
      throw invalid(`No id in ${upload.fileName} is the id of a case in this dataset.`, "snapshotIds");

    const lacking = version.caseCount * repetitions - matched;
    if (lacking > 0)
      notes.push(
        `${name}'s file has no output for ${plural(lacking, "attempt")}, which will count as failed.`,
      );
  }

  const { needsUsersMachine, scoreColumns = [] } = traitsOf(configOf(snapshot));
  // A review's Run can hand a suite's agent to a runner.
  const agent: Agent =
    isForReview && needsUsersMachine ? { endpoint: null } : await loadAgent(db, snapshot, toolPolicy);
  return {
    name,
    snapshot,
    repetitions,
    notes,
    agent,
    lacking: await missingParts(db, snapshot),
    tryOn: (item: Case) => tryAgent(agent, item),
    definitions: scoreColumns,
  };
}
