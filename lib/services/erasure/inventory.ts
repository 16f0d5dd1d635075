// Every table, and for each of its columns that can hold text or bytes, how it is erased or why it need not be.
// tests/services/erasure.test.ts compares this with the database's catalogue, so list whatever you add there.
import sql, { type Sql } from "sql-template-tag";
import type { RecordKind } from "@/lib/core/erasure/schema";
import type { Section } from "@/lib/core/web/paths";
import { idsInExamplesSql } from "../evaluators/stored-examples";
import { inflateBatch } from "../traces/span-batch";
import {
  auditSummary,
  choice,
  content,
  copy,
  evaluatorSettings,
  hash,
  kept,
  label,
  name,
  names,
  nameWithId,
  note,
  optional,
  packed,
  packedTrace,
  reference,
  sealedContent,
  settings,
  traceFilter,
  wholeRow,
  type ColumnRule,
} from "./column-rules";

/** The conditions call the table `t`. */
interface Table {
  columns: Record<string, ColumnRule>;
  /** Where its rewritten rows are counted. By default, among the settings. */
  place?: RecordKind;
  /** Where the console shows them. */
  section?: Section;
  /** The record that its content is part of, and the column with that record's id. */
  record?: { kind: "traceIds" | "attemptIds" | "revisionIds"; id: string };
  /** The rows that are erased along with these traces, attempts or cases. `ids` is an `ANY(…)`. */
  ofTraces?(ids: Sql): Sql;
  ofAttempts?(ids: Sql): Sql;
  ofCases?(datasetId: string, ids: Sql): Sql;
  /** Narrows a search for a text. */
  only?: Sql;
  /** The rows that may be new since a time, where it pays to know. */
  since?(time: Date): Sql;
}

const OWN_WORD = kept("One of Assay's own words.");

const FIGURES = kept("Counts, figures and row ids.");

const SECRET = kept("A credential, hashed or encrypted.");

const ACCOUNT = kept("A member's account, which belongs to no one team.");

const ADDRESS = kept("Where a provider or an app is, and which models it has.");

const FILE_HASH = kept("A hash of a whole file or request, which confirms only a guess of all of it.");

const NO_TEXT: Table = { columns: {} };

const named = (section: Section, columns: Table["columns"] = {}): Table => ({
  section,
  columns: { name, ...columns },
});

const ofEitherAttempt = (ids: Sql) => sql`"attemptId" = ${ids} OR "otherAttemptId" = ${ids}`;

const ofTrace = (ids: Sql) => sql`"traceId" = ${ids}`;

const inScenarios = (condition: Sql) =>
  sql`"scenarioId" = ANY(ARRAY(SELECT id FROM "Scenario" WHERE ${condition}))`;

const OF_SCENARIOS = {
  section: "reviews",
  ofTraces: (ids: Sql) => inScenarios(ofTrace(ids)),
  ofAttempts: (ids: Sql) => inScenarios(ofEitherAttempt(ids)),
} as const;

const ofOutput = (ids: Sql) => sql`"outputId" = ${ids}`;

/** For a table whose column holds a judge's settings, in which each example names the outputs that it is from. */
function withExamples(column: string, others: Table["columns"] = {}): Table {
  const takenFrom = (ids: Sql) =>
    sql`EXISTS (SELECT FROM (${idsInExamplesSql(column)}) named WHERE named.id = ${ids})`;
  return {
    section: "evaluators",
    ofTraces: takenFrom,
    ofAttempts: takenFrom,
    columns: { [column]: evaluatorSettings, ...others },
  };
}

export const INVENTORY: Record<string, Table> = {
  ProductionTrace: {
    record: { kind: "traceIds", id: "id" },
    since: (time) => sql`"receivedAt" >= ${time}`,
    columns: {
      otelId: kept("A random id, by which a late span is known and dropped."),
      name: content,
      userId: content,
      sessionId: content,
      inputPreview: copy("The start of a span's text."),
      preview: copy("The start of a span's text."),
      searchText: copy("Words from the spans."),
      service: name,
      version: name,
      environment: name,
      tools: names,
    },
  },
  SpanBatch: {
    record: { kind: "traceIds", id: "traceId" },
    since: (time) => sql`"traceId" IN (SELECT id FROM "ProductionTrace" WHERE "receivedAt" >= ${time})`,
    columns: {
      records: packed((bytes: Uint8Array) => [inflateBatch(bytes)]),
      facts: copy("Part of the records, and deleted with them."),
    },
  },
  TraceImport: named("traces"),
  IngestKey: named("traces", { keyHash: SECRET }),
  SavedView: { section: "traces", columns: { name: nameWithId, filter: traceFilter } },
  TraceChange: NO_TEXT,
  Monitor: { columns: { name: nameWithId, filter: traceFilter, pausedReason: note } },
  MonitorSeries: NO_TEXT,
  MonitorHour: { columns: { tallies: settings } },

  Dataset: named("datasets"),
  DatasetVersion: {
    section: "datasets",
    columns: { message: name, columns: names, renames: settings, mapping: optional },
  },
  CaseRevision: {
    record: { kind: "revisionIds", id: "id" },
    columns: {
      caseId: content,
      input: content,
      expected: content,
      metadata: content,
      spec: content,
      contentHash: copy("A hash of the case, which is salted when that is erased."),
      searchText: copy("The case in lower case."),
    },
  },
  Attachment: {
    columns: {
      sha256: FILE_HASH,
      mediaType: OWN_WORD,
      bytes: copy("Part of its cases, and erased with the last of them."),
    },
  },
  Slice: named("datasets"),
  SliceVersion: { section: "datasets", columns: { caseIds: names, filter: settings } },
  StagedDataset: NO_TEXT,

  Connection: named("connections", {
    kind: OWN_WORD,
    baseUrl: ADDRESS,
    models: ADDRESS,
    secret: SECRET,
    headers: SECRET,
    oauth: SECRET,
  }),
  ConnectionSlot: NO_TEXT,
  Agent: named("agents"),
  Snapshot: { section: "agents", columns: { config: settings, contentHash: hash, addresses: ADDRESS } },
  Deployment: { section: "agents", columns: { checks: settings, overrideReason: note } },
  PublishGate: NO_TEXT,
  SharedDraft: { place: "drafts", section: "playground", ofTraces: ofTrace, columns: { setup: wholeRow } },
  Upload: { section: "agents", columns: { fileName: name, scoreColumns: settings, contentHash: FILE_HASH } },
  RecordedOutput: {
    place: "recordings",
    // A file of outputs names no dataset, so only an experiment says whose cases its ids mean.
    ofCases: (datasetId, ids) => sql`"caseId" = ${ids} AND "uploadId" IN (
      SELECT s."uploadId" FROM "Experiment" e JOIN "Snapshot" s ON s.id = e."snapshotId" WHERE e."datasetId" = ${datasetId}::uuid)`,
    columns: { caseId: wholeRow, record: wholeRow },
  },

  ScoreDefinition: named("evaluators", { options: settings }),
  Evaluator: named("evaluators", { question: name }),
  EvaluatorVersion: withExamples("config", { addresses: ADDRESS }),
  EvaluatorRule: NO_TEXT,
  SampleTest: withExamples("draft"),
  SampleResult: {
    place: "comments",
    ofTraces: ofTrace,
    ofAttempts: ofEitherAttempt,
    columns: { choice: name, comment: note },
  },

  ExperimentGroup: NO_TEXT,
  EarlyStop: { section: "experiments", columns: { gate: settings } },
  Experiment: named("experiments", { errorCode: OWN_WORD, pausedReason: note, digest: FIGURES }),
  CasePack: { columns: { cases: copy("Cases' ids and hashes, written again when a case is erased.") } },
  LaunchTemplate: named("experiments"),
  LaunchTemplateVersion: { section: "experiments", columns: { plan: settings } },
  Decision: { section: "experiments", columns: { outcome: name, evidence: name, note } },
  Attempt: { columns: { errorCode: OWN_WORD } },
  AttemptBody: {
    record: { kind: "attemptIds", id: "attemptId" },
    columns: {
      output: content,
      context: content,
      error: content,
      trace: packedTrace,
      sealedSecrets: sealedContent,
      preview: copy("The start of the output or of the error."),
    },
  },
  Artifact: {
    place: "artifacts",
    ofAttempts: (ids) => sql`"attemptId" = ${ids}`,
    columns: { path: wholeRow, bytes: wholeRow },
  },
  AwaitedSpans: { columns: { records: wholeRow } },
  Series: NO_TEXT,
  GradingPass: NO_TEXT,
  Score: {
    place: "comments",
    ofTraces: ofTrace,
    ofAttempts: ofEitherAttempt,
    columns: { choice, comment: note, ratings: FIGURES },
  },
  PostedScore: {
    place: "comments",
    ofTraces: ofOutput,
    ofAttempts: ofOutput,
    columns: { reference, choice, comment: note },
  },
  Call: { columns: { model: ADDRESS } },
  DailySpend: { columns: { day: FIGURES, connectionId: FIGURES, model: ADDRESS } },

  Review: { section: "reviews", columns: { name: nameWithId, samplingNote: nameWithId, guidelines: name } },
  ReviewField: { section: "reviews", columns: { addedOptions: settings } },
  Rater: named("reviews"),
  Reviewer: NO_TEXT,
  Scenario: NO_TEXT,
  ScenarioHold: NO_TEXT,
  Label: { place: "labels", ...OF_SCENARIOS, columns: { content: label } },
  LabelDraft: { place: "drafts", ...OF_SCENARIOS, columns: { content: wholeRow } },
  Theme: named("themes"),
  ThemeMark: NO_TEXT,
  Comment: {
    place: "comments",
    ofTraces: ofTrace,
    ofAttempts: (ids) => sql`("datasetId", "caseId") IN (
      SELECT r."datasetId", r."caseId" FROM "Attempt" a JOIN "CaseRevision" r ON r.id = a."revisionId" WHERE a.id = ${ids})`,
    ofCases: (datasetId, ids) => sql`"datasetId" = ${datasetId}::uuid AND "caseId" = ${ids}`,
    columns: { caseId: wholeRow, text: wholeRow },
  },
  Mention: NO_TEXT,

  Runner: named("runners", { offer: settings }),
  RunnerJob: {
    place: "runnerLogs",
    section: "runners",
    columns: { request: settings, message: note, result: optional },
  },
  RunnerAttempt: {
    place: "runnerLogs",
    section: "runners",
    ofCases: (datasetId, ids) => sql`"caseId" = ${ids} AND "jobId" IN (
      SELECT j.id FROM "RunnerJob" j JOIN "Runner" r ON r.id = j."runnerId" WHERE r."datasetId" = ${datasetId}::uuid)`,
    columns: { caseId: wholeRow, log: wholeRow, side: OWN_WORD, status: OWN_WORD },
  },

  Receipt: { columns: { kind: OWN_WORD, key: name, reply: settings, requestHash: FILE_HASH } },
  BundleSession: { columns: { requestKey: name, sha256: FILE_HASH } },
  BundleChunk: { columns: { bytes: copy("Part of a file on its way in. Every erasure drops the team's.") } },
  BundleLink: { columns: { namespace: name, key: name, kind: OWN_WORD } },

  Webhook: {
    columns: {
      name,
      url: SECRET,
      secret: SECRET,
      events: OWN_WORD,
      shownUrl: kept("The host that it posts to."),
      consoleUrl: kept("This console's address."),
    },
  },
  WebhookDelivery: { columns: { onceKey: FIGURES, event: settings, outcome: note } },

  PrivacySettings: {
    columns: { salt: SECRET, masks: kept("An admin's patterns, which must go on hiding what they match.") },
  },

  AuditEvent: {
    place: "auditEntries",
    section: "audit",
    // An erasure's own entry holds only counts, and must not be open to the next erasure.
    only: sql`NOT (area = 'privacy' AND summary LIKE 'Erased by %')`,
    columns: { area: OWN_WORD, summary: auditSummary },
  },
  Erasure: {
    columns: {
      by: OWN_WORD,
      found: FIGURES,
      counts: FIGURES,
      sealed: copy("Whom to erase, encrypted, until the rows are erased."),
    },
  },
  ErasureKey: { columns: { sealed: SECRET } },

  Organization: { columns: { slug: ACCOUNT, name: ACCOUNT } },
  Team: { columns: { slug: ACCOUNT, name: ACCOUNT } },
  User: { columns: { email: ACCOUNT, name: ACCOUNT, passwordHash: SECRET, oidcSubject: ACCOUNT } },
  Session: NO_TEXT,
  Membership: NO_TEXT,
  ApiToken: named("account", { tokenHash: SECRET, scopes: OWN_WORD }),
  Invitation: { columns: { tokenHash: SECRET } },
  PasswordReset: { columns: { tokenHash: SECRET } },
  SetupLink: { columns: { tokenHash: SECRET } },
  RateLimit: { columns: { key: ACCOUNT } },
  SecretCheck: { columns: { sealed: SECRET } },
};

export type SearchedTable = Table & { name: string };

export function columnsWith({ columns }: Table, rule: ColumnRule["is"]): string[] {
  return Object.keys(columns).filter((column) => columns[column]?.is === rule);
}

/** The tables that an erasure reads. Each has a `teamId`. */
export const SEARCHED_TABLES: SearchedTable[] = Object.entries(INVENTORY)
  .map(([tableName, table]) => ({ ...table, name: tableName }))
  .filter(({ columns }) => Object.values(columns).some(({ is }) => is !== "passed over"));
