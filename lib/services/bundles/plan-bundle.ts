import { MAX_DEPTH } from "@/lib/core/dataset/import";
import { AppError, fieldOf, invalid } from "@/lib/core/errors";
import {
  BUNDLE_KINDS,
  bundleFile,
  reconcileInput,
  type Bundle,
  type BundleKind,
  type BundlePreview,
  type Reconciliation,
} from "@/lib/core/suite/bundle";
import { isDeeperThan, own } from "@/lib/core/values/json";
import { fitScalars } from "@/lib/core/values/scalars";
import { quote } from "@/lib/core/values/text";
import { settingsHash } from "@/lib/files/content-hash";
import { parseAt } from "@/lib/files/json-records";
import { readText } from "@/lib/files/read-table";
import type { Db } from "@/lib/platform/database/client";
import { requirePermission, useCase, type Context } from "../use-case";
import { datasets, slices } from "./case-kinds";
import { agents, definitions, evaluators } from "./configured-kinds";
import type { Current, Kind, Planned, BundleContext } from "./kind";
import { BUNDLE_PERMISSIONS, stagedFile } from "./sessions";
import { templates } from "./template-kind";

type Item = { key: string; name: string };

const KINDS: { [Name in BundleKind]: Kind<Bundle[Name][number]> } = {
  definitions,
  evaluators,
  agents,
  datasets,
  slices,
  templates,
};

const MOST_ISSUES = 100;

type Issue = BundlePreview["issues"][number];

type Decision = BundlePreview["objects"][number]["decision"];

function readBundle(bytes: Uint8Array): Bundle | Issue[] {
  try {
    const document = parseAt(readText(bytes));
    // A case is nested four levels deep in a bundle.
    if (isDeeperThan(document, MAX_DEPTH + 4))
      throw invalid(`The file is nested more than ${MAX_DEPTH} levels deep.`);
    const parsed = bundleFile.safeParse(fitScalars(bundleFile, document));
    return (
      parsed.data ??
      parsed.error.issues.map((issue) => ({ field: fieldOf(issue) ?? "", message: issue.message }))
    );
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return [{ field: "", message: error.message }];
  }
}

/** The resource that an earlier commit tied to this key, or else the one with the item's name. */
async function locate(db: Db, namespace: string, kind: BundleKind, item: Item, around: BundleContext) {
  const { teamId } = around.context;
  const { find } = KINDS[kind] as Kind<Item>;
  const link = await db.bundleLink.findUnique({
    where: { teamId_namespace_kind_key: { teamId, namespace, kind, key: item.key } },
  });
  const linked = link && (await find(db, { teamId, id: link.resourceId }, item, around));
  const named = await find(db, { teamId, name: item.name }, item, around);

  if (linked && named && named.id !== linked.id && kind !== "definitions")
    throw invalid("Another one in the team has this name.", "name");
  return { current: linked ?? named, linkedAt: linked ? link.revision : null };
}

const REASONS = {
  archived: "It has been archived.",
  exists: "The team has one of this name, and it differs.",
  changed: "The bundle changes it.",
  edited: "It has been edited since the last bundle.",
};

type Reason = keyof typeof REASONS;

function reasonOf({ revision, archivedAt }: Current, linkedAt: number | null): Reason {
  if (archivedAt) return "archived";
  if (linkedAt === null) return "exists";
  return linkedAt === revision ? "changed" : "edited";
}

/** Works out what a bundle would change, and writes nothing. */
export async function planBundle(context: Context, { bundleId, bindings, resolutions }: Reconciliation) {
  const { bytes, sha256 } = await stagedFile(context, bundleId);
  const read = readBundle(bytes);
  const bundle = Array.isArray(read) ? null : read;
  const issues = Array.isArray(read) ? read : [];
  if (bundle?.agents.length) requirePermission(context, "agent.manage");
  if (bundle?.templates.length) requirePermission(context, "agent.test");

  const steps = new Map<
    string,
    Planned & Item & { decision: Decision; reason: Reason | null; relocate(tx: Db): Promise<Current | null> }
  >();
  const around: BundleContext = {
    context,
    bindings,
    has: (kind, key) => !!bundle?.[kind].some((item) => item.key === key),
    planned(kind, key, field) {
      const step = steps.get(key);
      if (step?.kind === kind) return step;
      throw invalid(
        around.has(kind, key)
          ? `${quote(key)} has an issue of its own.`
          : `None of the bundle's ${kind} has the key ${quote(key)}.`,
        field,
      );
    },
  };

  async function decide(namespace: string, kind: BundleKind, item: Item): Promise<void> {
    const { key, name } = item;
    if (steps.has(key)) throw invalid("Another object of the bundle has this key.", "key");
    const { current, linkedAt } = await locate(context.db, namespace, kind, item, around);
    const step = await (KINDS[kind] as Kind<Item>).plan(item, current, around);

    const isTwin = (other: Planned & Item) =>
      other.kind === kind &&
      other.datasetKey === step.datasetKey &&
      (other.name === name || (!!current && other.current?.id === current.id));
    if (kind !== "definitions" && [...steps.values()].some(isTwin))
      throw invalid("Another object of the bundle has this name.", "name");

    const isSame = step.same && current?.name === name && !current.archivedAt;
    const change = own(resolutions, key) ? "update" : "conflict";
    const decision = !current ? "create" : !isSame ? change : linkedAt === null ? "adopt" : "unchanged";
    const reason = current && !isSame ? reasonOf(current, linkedAt) : null;
    const notes = [...(reason ? [REASONS[reason]] : []), ...(step.notes ?? [])];
    const relocate = async (tx: Db) => (await locate(tx, namespace, kind, item, around)).current;
    steps.set(key, { ...step, key, name, kind, current, decision, reason, notes, relocate });
  }

  for (const kind of BUNDLE_KINDS) {
    for (const [index, item] of bundle?.[kind].entries() ?? []) {
      await decide(bundle?.namespace ?? "", kind, item).catch((error: unknown) => {
        if (!(error instanceof AppError)) throw error;
        issues.push({
          field: [kind, index, error.field].filter((part) => part !== undefined).join("."),
          message: error.message,
        });
      });
    }
  }
  for (const key of bundle ? Object.keys(resolutions) : []) {
    if (!BUNDLE_KINDS.some((kind) => around.has(kind, key)))
      issues.push({ field: `resolutions.${key}`, message: "The bundle has no such key." });
  }

  const all = [...steps.values()];
  const preview: BundlePreview = {
    previewHash: settingsHash([
      sha256,
      bindings,
      issues.length,
      all.map(({ decision, current, depends }) => [decision, current, depends]),
    ]),
    canCommit: issues.length === 0 && all.every(({ decision }) => decision !== "conflict"),
    issues: issues.slice(0, MOST_ISSUES),
    objects: all.map(({ key, kind, name, decision, reason, current, notes = [] }) => ({
      key,
      kind,
      name,
      decision,
      reason,
      notes,
      id: current?.id ?? null,
      revision: current?.revision ?? null,
    })),
  };
  return { namespace: bundle?.namespace ?? "", steps: all, preview };
}

export const previewBundle = useCase({
  permission: BUNDLE_PERMISSIONS,
  input: reconcileInput,
  run: async (input, context) => (await planBundle(context, input)).preview,
});
