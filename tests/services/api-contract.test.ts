import { randomUUID } from "node:crypto";
import { gzipSync } from "node:zlib";
import { Validator } from "@seriousme/openapi-schema-validator";
import fc from "fast-check";
import { expect, test } from "vitest";
import { OPERATIONS } from "@/app/_api/operations";
import { TOKEN_SCOPES } from "@/lib/core/people/token";
import { startRunnerJob } from "@/lib/services/runners/runner-page";
import { DOCUMENT, EXERCISED, givenClient, givenProject, wrongOn } from "../support/api";
import { inline, png } from "../support/attachments";
import { stage } from "../support/bundle";
import { API_KEY, EQUALS, givenAdmin } from "../support/given";
import { givenTraces, otelIdOf } from "../support/given-traces";

/** Uses every route once, as a client would. */
async function tour() {
  const project = await givenProject();
  const { api, provider, datasetId, agentId, snapshotId, evaluatorId, subject, plan } = project;
  const [dataset, agent, evaluator] = [
    `/evaluation/datasets/${datasetId}`,
    `/agents/${agentId}`,
    `/evaluation/evaluators/${evaluatorId}`,
  ];

  const connection = await api.post("/connections", { ...provider.connection, name: "Second" });
  await api.put(`/connections/${connection.id}`, { ...provider.connection, name: "Renamed" });
  await api.post("/uploads", { name: "Outputs", rows: [{ id: "c0", output: "q0" }] });
  await api.post(`${evaluator}/versions`, { config: { ...EQUALS, ignoreCase: true } });
  const slice = await api.post(`${dataset}/slices`, { name: "Smoke", caseIds: ["c0"] });
  const document = JSON.parse((await api.send("GET", `${dataset}/export`)).text);
  expect(await api.post(`${dataset}/import`, { expectedRevision: 1, document })).toMatchObject({
    version: 1,
    unchanged: 4,
  });

  const { subject: _, ...shared } = plan;
  const groupPlan = { ...shared, subjects: [subject, await project.subjectOf(wrongOn("q1"))] };
  const template = await api.post("/evaluation/templates", { ...groupPlan, name: "Weekly" });
  const { configurationHash } = await api.post("/evaluation/groups/readiness", template.plan);
  const group = await api.post("/evaluation/groups", {
    ...template.plan,
    configurationHash,
    requestKey: "group",
  });
  const [baseline, candidate] = group.experiments.map(({ id }) => id);
  for (const id of [baseline, candidate, await project.run()]) await api.drained(id);

  const experiment = `/evaluation/experiments/${candidate}`;
  for (const [verb, body] of Object.entries({
    cancel: {},
    resume: {},
    retry: {},
    "run-rest": {},
    passes: { evaluatorId, evaluatorVersion: 1 },
    "update-grading": {},
  })) {
    await api.post(`${experiment}/${verb}`, body);
    await api.drained(candidate);
  }
  const definition = await api.post("/evaluation/definitions", {
    name: "Tone",
    type: "integer",
    min: 1,
    max: 5,
  });
  await api.post(`${experiment}/scores`, {
    caseId: "c0",
    definitionId: definition.id,
    value: 4,
    reference: "r",
  });
  await api.put(`${experiment}/baseline`, {});
  const review = await api.post("/evaluation/reviews", {
    name: "Look",
    datasetId,
    subject,
    definitionIds: [definition.id],
  });
  await api.post(`/evaluation/reviews/${review.id}/close`, {});

  const check = await api.post("/evaluation/evaluators/setup", {
    definition: { name: "Polite", type: "boolean" },
    config: { kind: "assertion", check: "contains", value: "please" },
  });
  const watching = {
    name: "Live",
    evaluatorIds: [check.evaluatorId],
    filter: { service: "bot" },
    sampleRate: 0.5,
  };
  const monitor = `/monitors/${(await api.post("/monitors", { ...watching, floors: { [check.evaluatorId]: 0.8 } })).id}`;
  for (const [verb, body] of Object.entries({ "look-back": { last: "7d" }, retry: {}, discard: {} }))
    await api.post(`${monitor}/${verb}`, body);

  await api.put(`${agent}/gate`, { datasetId, series: { sourceKind: "judge", evaluatorId }, floor: 0.5 });
  await api.post(`${agent}/deployments`, { snapshotId });
  const bundle = await stage(project);
  await bundle.commit();
  const attempts = [
    [
      [
        {
          status: "failed",
          errorCode: null,
          error: "No.",
          trace: { spans: [], parts: [] },
          grades: [],
          latencyMs: 1,
          inputTokens: 1,
          outputTokens: 1,
          costUsd: null,
        },
      ],
    ],
  ];
  const arms = [{ agent: "bot", settings: {}, repetitions: 1, series: [] }];
  const part = {
    format: "assay.run-part/v1",
    suite: "Suite",
    gitSha: null,
    caseCount: 1,
    arms,
    cases: [{ id: "a", input: { q: "a" } }],
    attempts,
  };
  const staged = async (document) => (await stage(project, gzipSync(JSON.stringify(document)))).path;
  const { experimentIds } = await api.post(`${await staged(part)}/results`, {
    runKey: "run",
    part: 0,
    isLast: true,
  });
  await api.post(
    `${await staged([{ experimentId: experimentIds[0], caseId: "a", repetition: 1, path: "log.txt", base64: "QQ==" }])}/artifacts`,
    {},
  );
  const { attachments } = await api.post(`${await staged([inline("a.png", png("a"))])}/attachments`, {});
  const sha256s = attachments.map(({ sha256 }) => sha256);
  expect(await api.post("/evaluation/attachments/missing", { sha256s })).toEqual({ sha256s: [] });
  await api.send("GET", `/evaluation/attachments/${sha256s[0]}`);
  const key = { processKey: randomUUID() };
  const runner = await api.post("/runners", {
    ...key,
    name: "Laptop",
    suite: "Suite",
    agents: [{ agent: "bot", settings: {} }],
    caseCount: 1,
    caseIds: ["a"],
    refs: [],
  });
  const job = await startRunnerJob(project.admin, { runnerId: runner.id, agent: "bot", runs: 1 });
  const report = { caseId: "a", repetition: 1, side: "after", status: "running", offset: 0, text: "Hello" };
  for (const [path, body] of [
    ["poll", {}],
    ["poll", { jobId: job.id, attempts: [report] }],
    [`jobs/${job.id}/end`, { message: "Done." }],
    ["leave", {}],
  ])
    await api.post(`/runners/${runner.id}/${path}`, { ...key, ...body });
  const erasure = await api.post("/erasures", { sessionId: "nobody", dryRun: true });
  await api.get(`/erasures/${erasure.id}`);
  const token = await api.post("/tokens", { name: "Reader", scopes: ["evaluation.read"] });
  const ingestKey = await api.post("/ingest-keys", { name: "App" });

  const [trace] = await givenTraces(project.admin, [{ output: "Hello", sessionId: "s", model: "m" }]);
  const traces = { traceIds: [await otelIdOf(trace)] };
  expect(await api.post(`${dataset}/traces`, { traces })).toMatchObject({ added: 1, present: 0 });
  await api.post("/evaluation/reviews", { name: "Live", traces, definitionIds: [definition.id] });
  const hook = { name: "Hook", url: provider.url, events: ["cap.reached"] };
  const webhook = `/webhooks/${(await api.post("/webhooks", hook)).id}`;
  await api.put(webhook, { ...hook, url: undefined });
  await api.post(`${webhook}/test`, {});
  await api.put("/privacy/retention", { days: 90 });
  await api.put("/privacy/masks", { ready: ["email"], patterns: [{ name: "account", pattern: "ACC-\\d+" }] });
  for (const path of ["/webhooks", `${webhook}/deliveries`, "/privacy"]) await api.get(path);
  await api.remove(webhook);

  const spare = await api.post("/evaluation/datasets", { name: "Spare" });
  await api.post(`/evaluation/datasets/${spare.id}/items`, {
    items: [{ input: { question: "q" }, expected: "q" }],
  });
  const spareRun = await project.run({ datasetId: spare.id });
  const spareReview = await api.post("/evaluation/reviews", {
    ...{ name: "Spare", experimentId: spareRun, definitionIds: [definition.id] },
  });
  const [{ id: caseId }] = await api.get(`/evaluation/reviews/${spareReview.id}/scenarios?limit=1`);
  await api.post(`/evaluation/reviews/${spareReview.id}/labels`, {
    labels: [{ id: caseId, rater: "vendor", label: "", cannot_judge: true }],
  });
  for (const path of [`reviews/${spareReview.id}`, `experiments/${spareRun}`, `datasets/${spare.id}`]) {
    const { name } = await api.get(`/evaluation/${path}/deletion`);
    await api.remove(`/evaluation/${path}?name=${name}`);
  }

  const [attempt] = await api.get(`${experiment}/items`);
  const items = [
    dataset,
    agent,
    evaluator,
    experiment,
    `/connections/${connection.id}`,
    `/evaluation/reviews/${review.id}`,
    `/evaluation/templates/${template.id}`,
    monitor,
  ];
  const reads = [
    ...items,
    ...items.map((path) => path.replace(/\/[^/]*$/, "")),
    ...[
      "/token",
      "/tokens",
      "/ingest-keys",
      "/members",
      "/evaluation/definitions",
      `/evaluation/groups/${group.id}`,
      `/evaluation/items/${attempt.id}`,
      bundle.path,
    ],
    ...[
      `${dataset}/items`,
      `${dataset}/slices`,
      `${agent}/gate`,
      `${agent}/deployments`,
      `${agent}/snapshots/${snapshotId}/release`,
    ],
    ...[
      `${experiment}/passes`,
      `${experiment}/evidence`,
      `${experiment}/compare?baseline=${baseline}`,
      `${experiment}/export?baseline=${baseline}`,
    ],
    ...["", "?get_trace_info=true", "?get_trace_info=true&export_format=grouped"].map(
      (query) => `/api/v1/evaluations/${candidate}${query}`,
    ),
    `/evaluation/reviews/${review.id}/labels`,
    ...["/traces", `/traces/${await otelIdOf(trace)}`, "/sessions"],
  ];
  for (const path of reads) {
    const { status, text } = await api.send("GET", path);
    expect([status, text.includes(API_KEY)], path).toEqual([200, false]);
  }

  for (const path of [...items, `/evaluation/slices/${slice.id}`]) await api.patch(path, { archived: false });
  for (const path of [
    `${agent}/gate`,
    `/tokens/${token.id}`,
    `/ingest-keys/${ingestKey.id}`,
    (await stage(project)).path,
  ])
    await api.remove(path);
  return { ...project, requests: [...EXERCISED.entries()] };
}

test("the document is valid OpenAPI 3.1, with an id for each operation", async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(DOCUMENT))).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  const ids = Object.values(DOCUMENT.paths).flatMap((methods) =>
    Object.values(methods).map(({ operationId }) => operationId),
  );
  expect(new Set(ids).size).toBe(OPERATIONS.length);
});

test("every route answers as documented, checks permission first, and shows another team nothing", async () => {
  const { admin, api, requests } = await tour();
  const keyOf = ({ method, path }) => `${method.toLowerCase()} ${path}`;
  expect(requests.map(([key]) => key).sort()).toEqual(OPERATIONS.map(keyOf).sort());

  const stranger = await givenClient(await givenAdmin());
  const lacking = {};
  for (const scope of TOKEN_SCOPES)
    lacking[scope] = await givenClient(
      admin,
      TOKEN_SCOPES.filter((other) => other !== scope),
    );

  for (const [key, { pathname, search, body }] of requests) {
    const { method, permissions, path } = OPERATIONS.find((operation) => keyOf(operation) === key);
    const unknown =
      pathname.replace(/\b[\da-f-]{36}\b/g, randomUUID()).replace(/[\da-f]{32}/, "f".repeat(32)) + search;
    for (const scope of permissions)
      expect(await lacking[scope].refusal(method, unknown, body), key).toBe("403 not_authorized");

    const withTeam = `${pathname}${search || "?"}&teamId=${admin.teamId}`;
    expect(await stranger.refusal(method, withTeam, body), key).toBe("403 not_authorized teamId");
    if (!path.includes("{")) continue;
    expect(await stranger.refusal(method, pathname + search, body), key).toMatch(/^404 not_found/);
    expect(
      await api.refusal(
        method,
        unknown,
        body?.requestKey ? { ...body, requestKey: "new" } : body?.runKey ? { ...body, runKey: "new" } : body,
      ),
      key,
    ).toMatch(/^404 not_found/);
  }
});

const AWKWARD = [
  null,
  true,
  0,
  -1,
  1.5,
  2 ** 31,
  1e308,
  "",
  " ",
  "\0",
  "\ud800",
  "{{",
  "(",
  "%",
  "__proto__",
  "x".repeat(3000),
  [],
  {},
  [null],
  { "\0": 1 },
  randomUUID(),
];

function placesIn(value, path = []) {
  const inner = value && typeof value === "object" ? Object.entries(value) : [];
  return [path, ...inner.flatMap(([key, item]) => placesIn(item, [...path, key]))];
}

function withValue(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  return Object.assign(structuredClone(value), { [key]: withValue(value?.[key], rest, replacement) });
}

test("generated bad bodies, queries and paths never give a 500", async () => {
  const { api, requests } = await tour();
  const junk = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(...AWKWARD, undefined) },
    { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }) },
  );
  const asText = (value) =>
    encodeURIComponent(String(typeof value === "object" ? JSON.stringify(value) : value).toWellFormed());

  for (const [key, { pathname, search, body }] of requests) {
    const { method, input } = OPERATIONS.find(
      (operation) => `${operation.method.toLowerCase()} ${operation.path}` === key,
    );
    const fields = Object.keys(input.shape).concat("teamId");
    const places = [...placesIn(body), ...fields.map((field) => [field])];

    for (const [run, [place, value]] of fc
      .sample(fc.tuple(fc.constantFrom(...places), junk), { seed: 7, numRuns: 3 * places.length })
      .entries()) {
      const query = new URLSearchParams(search);
      query.delete(place[0]);
      const fresh = body?.requestKey ? { ...body, requestKey: `${key} ${run}`.slice(-100) } : body;
      const request = body
        ? [pathname, JSON.stringify(withValue(fresh, place, value))]
        : [
            place.length === 0
              ? pathname.replace(/[\da-f-]{36}/, asText(value) || "x")
              : `${pathname}?${query}&${place[0]}=${asText(value)}`,
          ];
      expect((await api.send(method, ...request)).status, `${method} ${request}`).toBeLessThan(500);
    }
  }

  const texts = [
    "{",
    "[]",
    '{"name":"a","name":"b"}',
    '{"name":1e999}',
    `{"name":${"[".repeat(30_000)}`,
    `{"name":${"[".repeat(900)}${"]".repeat(900)}}`,
  ];
  for (const body of [...texts, new Uint8Array([0x7b, 0xff])])
    expect(await api.refusal("POST", "/evaluation/datasets", body)).toMatch(/^400 invalid_request/);
});
