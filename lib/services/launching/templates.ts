import { z } from "zod";
import { launchPlan, subjectsPlan, type LaunchPlan } from "@/lib/core/experiment/launch";
import { basedOn, id, listQuery, name, requestKey, versionNumber } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import { settingsHash } from "@/lib/files/content-hash";
import type { Db, LaunchTemplate, LaunchTemplateVersion } from "@/lib/platform/database/client";
import { refuseIfChanged } from "../edit-version";
import { newestPage, LATEST_VERSION, listFilter } from "../lists";
import { lockRow } from "../lock-row";
import { idempotent } from "../request-key";
import { found, useCase } from "../use-case";
import { planLaunch } from "./plan-launch";
import { resolveSubjects } from "./subjects";

/** Saves a launch with every version that it resolves to now. A name that is in use gets a new version. */
export const saveTemplate = useCase({
  permission: ["evaluation.manage", "agent.test"],
  input: z.strictObject({ name, plan: launchPlan, basedOn, requestKey }),
  run: idempotent("template", async ({ name, plan: given, basedOn }, context, storeReply) => {
    const { db, teamId } = context;
    const { pinned } = await planLaunch(context, given);
    return db.$transaction(async (tx) =>
      storeReply(tx, await writeTemplate(tx, teamId, name, pinned, basedOn)),
    );
  }),
});

/** `saveTemplate` for the API's subjects. A published version is saved as its snapshot. */
export const saveSubjectsTemplate = useCase({
  permission: ["evaluation.manage", "agent.test"],
  input: subjectsPlan.extend({ name }),
  async run({ name, subjects, ...plan }, context) {
    const { snapshotIds } = await resolveSubjects(context, subjects);
    const { pinned } = await planLaunch(context, { ...plan, snapshotIds });
    return context.db.$transaction((tx) => writeTemplate(tx, context.teamId, name, pinned));
  },
});

/** Needs a transaction. `basedOn` is the newest version of that name that its author knew of, or 0. */
export async function writeTemplate(
  tx: Db,
  teamId: string,
  name: string,
  pinned: LaunchPlan,
  basedOn?: string,
) {
  await lockRow(tx, "Team", teamId);
  const {
    id: templateId,
    versions: [latest],
  } = await tx.launchTemplate.upsert({
    where: { teamId_name: { teamId, name } },
    create: { teamId, name },
    update: { archivedAt: null },
    include: LATEST_VERSION,
  });
  if (latest && isSamePlan(latest, pinned)) return { id: templateId, name, version: latest.version };

  const current = latest?.version ?? 0;
  refuseIfChanged(
    basedOn,
    String(current),
    `Someone saved version ${current} of ${quote(name)} meanwhile, so nothing was saved. Save again to add yours after it, or choose another name.`,
  );
  const { version } = await tx.launchTemplateVersion.create({
    data: { teamId, templateId, plan: JSON.stringify(pinned), version: current + 1 },
  });
  return { id: templateId, name, version };
}

export function isSamePlan({ plan }: LaunchTemplateVersion, other: LaunchPlan): boolean {
  return settingsHash(JSON.parse(plan) as LaunchPlan) === settingsHash(other);
}

/** A version's plan with its snapshots as subjects, which is how the API takes a launch. */
async function templateRecord(
  db: Db,
  { id, name }: LaunchTemplate,
  { version, plan: stored }: LaunchTemplateVersion,
) {
  const { snapshotIds, ...plan } = JSON.parse(stored) as LaunchPlan;
  const snapshots = await db.snapshot.findMany({
    where: { id: { in: snapshotIds } },
    select: { id: true, agentId: true },
  });
  const subjects = snapshotIds.map((snapshotId) => ({
    kind: "agent_snapshot" as const,
    agentId: found(
      snapshots.find((snapshot) => snapshot.id === snapshotId),
      "snapshot",
    ).agentId,
    snapshotId,
  }));
  return { id, name, version, plan: { ...plan, subjects } };
}

export const getTemplate = useCase({
  permission: "evaluation.read",
  input: z.strictObject({ templateId: id, version: versionNumber.optional() }),
  async run({ templateId, version }, { db, teamId }) {
    const row = await db.launchTemplateVersion.findFirst({
      where: { teamId, templateId, version },
      include: { template: true },
      orderBy: { version: "desc" },
    });
    const { template, ...stored } = found(row, "template");
    return templateRecord(db, template, stored);
  },
});

export const listLatestTemplates = useCase({
  permission: "evaluation.read",
  input: listQuery,
  async run(query, { db, teamId }) {
    const where = listFilter(teamId, query);
    const templates = await db.launchTemplate.findMany({
      where,
      include: LATEST_VERSION,
      ...newestPage(query),
    });
    const rows = templates.flatMap((template) =>
      template.versions.map((latest) => templateRecord(db, template, latest)),
    );
    return { rows: await Promise.all(rows), total: await db.launchTemplate.count({ where }) };
  },
});

export const listTemplates = useCase({
  permission: "evaluation.read",
  input: z.strictObject({}),
  async run(_, { db, teamId }) {
    const templates = await db.launchTemplate.findMany({
      where: { teamId },
      include: { versions: { orderBy: { version: "desc" } } },
      orderBy: { name: "asc" },
    });
    return templates.flatMap(({ id: templateId, name, archivedAt, versions }) =>
      versions.map(({ id, version, plan }) => ({
        id,
        templateId,
        name,
        version,
        archived: archivedAt !== null,
        plan: JSON.parse(plan) as LaunchPlan,
      })),
    );
  },
});
