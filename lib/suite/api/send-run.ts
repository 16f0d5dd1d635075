import { existsSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import type { z } from "zod";
import { isInnerPath } from "@/lib/core/agent/workspace";
import type { Case } from "@/lib/core/case/cases";
import { invalid } from "@/lib/core/errors";
import { artifactFiles, LONGEST_AGENT_NAME, RUN_PART_FORMAT, uploadedRun } from "@/lib/core/suite/upload";
import { id } from "@/lib/core/values/schemas";
import { plural } from "@/lib/core/values/text";
import { hashOf } from "@/lib/files/content-hash";
import { note } from "@/lib/platform/terminal";
import { distinctAttachments } from "../attachments";
import { withCode } from "../git";
import { artifactFolder, SHOWN_ELSEWHERE } from "../journal/artifacts";
import type { Journal } from "../journal/journal";
import { attemptAt } from "../journal/named-attempt";
import { baselineArm, isPairwise } from "../journal/pairs";
import { runKeyOf } from "../reports/result-files";
import { readTree } from "../workspace/files";
import type { Api } from "./client";
import { endSession, sendAttachments, sendDocument, stageFile, takeIn } from "./send-bundle";
import { isUploaded, PART_LENGTH, uploadParts } from "./upload-parts";

/** A model's alias can be longer than the server takes. */
const shortened = (name: string) =>
  name.length > LONGEST_AGENT_NAME
    ? `${name.slice(0, LONGEST_AGENT_NAME - 7).toWellFormed()}~${hashOf(name).slice(0, 6)}`
    : name;

function headerOf(journal: Journal) {
  const { suite, gitSha, caseCount, createdAt, arms, choice } = journal.manifest;
  return {
    format: RUN_PART_FORMAT,
    suite,
    gitSha,
    caseCount: journal.neededCases().length,
    ranAt: createdAt,
    plannedCases: choice.stopEarly ? caseCount : undefined,
    arms: arms.map(({ agent, settings, repetitions, series }, arm) => ({
      agent: shortened(agent),
      repetitions,
      series: series
        .filter((_, at) => isUploaded(journal.manifest, arm, at))
        .map((item) => (isPairwise(item) ? { ...item, against: baselineArm(journal.manifest, arm) } : item)),
      settings: withCode(settings, journal.manifest),
    })),
  };
}

const LARGEST_ARTIFACT = 15 * 2 ** 20;

function* artifactBatches(journal: Journal, cases: Case[], experimentIds: string[]) {
  let batch = [] as z.input<typeof artifactFiles>;
  let size = 0;
  if (!existsSync(path.join(journal.folder, "artifacts"))) return;

  for (const [arm, experimentId] of experimentIds.entries()) {
    for (const [slot, state] of journal.slots[arm]?.entries() ?? []) {
      if (!state) continue;
      const attempt = attemptAt(journal, cases, arm, slot);
      for (const [name, bytes] of readTree(artifactFolder(journal.folder, attempt), () => "", 4)) {
        if (bytes.length > LARGEST_ARTIFACT)
          note(`${name} of ${attempt.label} is larger than 15 MiB, and stays here.`);
        if (
          bytes.length > LARGEST_ARTIFACT ||
          bytes.length === 0 ||
          SHOWN_ELSEWHERE.includes(name) ||
          !isInnerPath(name)
        )
          continue;
        if (size > 0 && (size + bytes.length > PART_LENGTH || batch.length === 200)) {
          yield batch;
          [batch, size] = [[], 0];
        }
        batch.push({
          experimentId,
          caseId: attempt.caseId,
          repetition: attempt.repetition,
          path: name,
          base64: bytes.toString("base64"),
        });
        size += bytes.length;
      }
    }
  }
  if (size > 0) yield batch;
}

/** The server stores the parts in order, each while the next is packed and sent. */
async function sendParts(api: Api, journal: Journal, cases: Case[]) {
  const sent = { ids: [] as string[], unmerged: 0 };
  const runKey = runKeyOf(journal);
  let part = 0;
  let storing = Promise.resolve();
  try {
    for await (const { bytes, isLast } of uploadParts(journal, cases, headerOf(journal))) {
      const sessionId = await stageFile(api, bytes);
      await storing.catch(async (error: unknown) => {
        await endSession(api, sessionId);
        throw error;
      });
      storing = takeIn<z.output<typeof uploadedRun>>(api, sessionId, "results", {
        runKey,
        part: part++,
        isLast,
      }).then((stored) => {
        sent.ids = stored.experimentIds;
        sent.unmerged += stored.unmergedCases ?? 0;
      });
      // Its failure is thrown where it is next awaited.
      storing.catch(() => {});
    }
  } finally {
    await storing;
  }
  return sent;
}

/** Safe to repeat: the same results give the same experiments. */
export async function sendRun(api: Api, journal: Journal, cases: Case[]) {
  if (journal.countLeft() > 0)
    throw invalid(`The run in ${journal.folder} has not finished. Go on with it by --resume.`);

  await sendAttachments(api, distinctAttachments(cases));
  const { ids, unmerged } = await sendParts(api, journal, cases);
  if (unmerged > 0)
    note(
      `The dataset is newer than this run, or was edited on the server, so it was left as it is on ${plural(unmerged, "case")}. To put the suite's on top, run assay push --force.`,
    );
  for (const files of artifactBatches(journal, cases, ids))
    await sendDocument(api, gzipSync(JSON.stringify(files)), "artifacts");

  const given = journal.manifest.choice.baseline;
  const [baseline, candidate, ...more] = id.safeParse(given).success ? [given, ...ids] : ids;
  const isPaired = journal.manifest.arms.some(({ against }) => against !== undefined);
  const pairs = journal.manifest.arms.flatMap(({ against = -1 }, arm) =>
    ids[against] ? api.link(`${ids[arm]}/compare`, { baseline: ids[against] }) : [],
  );
  const comparison = isPaired
    ? pairs
    : candidate
      ? [api.link(`${candidate}/compare`, { baseline, with: more.join() || undefined })]
      : [];
  return {
    experiments: ids.map((experimentId, arm) => ({
      agent: journal.manifest.arms[arm]?.name,
      id: experimentId,
    })),
    links: [...ids.map((experimentId) => api.link(experimentId)), ...comparison],
  };
}
