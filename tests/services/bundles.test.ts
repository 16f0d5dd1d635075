import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { CHUNK_BYTES } from "@/lib/core/suite/bundle";
import { hashOf } from "@/lib/files/content-hash";
import { runtime } from "@/lib/platform/runtime";
import { setRule } from "@/lib/services/evaluators/rules";
import { givenClient, givenProject } from "../support/api";
import { bundleOf, decisionsOf, stage } from "../support/bundle";
import { range } from "../support/files";
import { EQUALS, givenMember } from "../support/given";

const KEYS = ["right", "equals", "bot", "cases", "smoke", "nightly"];

const all = (decision) => Object.fromEntries(KEYS.map((key) => [key, decision]));

const MODELS =
  `scoreDefinition evaluator evaluatorVersion agent snapshot dataset datasetVersion caseRevision slice sliceVersion
  launchTemplate launchTemplateVersion bundleLink stagedDataset auditEvent`.split(/\s+/);

async function rowCounts({ admin: { teamId } }) {
  const counts = {};
  for (const model of MODELS) counts[model] = await runtime().db[model].count({ where: { teamId } });
  return counts;
}

const manyCases = (count, text) => [
  { id: "a", input: { question: "a" } },
  ...range(count).map((n) => ({ id: `m${n}`, input: { question: `${text} ${n}` } })),
];

test("a bundle becomes things that run, and sent again makes nothing new", async () => {
  const project = await givenProject();
  const { api } = project;
  const first = await stage(project);
  const before = await rowCounts(project);
  expect(decisionsOf(await first.preview())).toEqual(all("create"));
  expect(await rowCounts(project)).toEqual(before);

  const { objects } = await first.commit();
  const { plan } = await api.get(`/evaluation/templates/${objects.at(-1).id}`);
  for (const { id } of (await api.post("/evaluation/groups", { ...plan, requestKey: "k" })).experiments)
    expect((await api.drained(id)).scores).toMatchObject([{ definitionId: objects[0].id, passed: 1 }]);

  const after = await rowCounts(project);
  const again = await (await stage(project)).commit();
  expect(again.objects).toEqual(objects.map((object) => ({ ...object, decision: "unchanged" })));
  expect(await rowCounts(project)).toEqual(after);
  expect(decisionsOf(await (await stage(project, bundleOf({ namespace: "another" }))).preview())).toEqual(
    all("adopt"),
  );
});

test("a commit that fails at its last object leaves nothing, and can be sent again", async () => {
  const project = await givenProject();
  const { api, datasetId } = project;
  const { db } = runtime();
  const datasets = [
    { key: "cases", name: "Cases", cases: manyCases(2100, "new") },
    {
      key: "old",
      name: "Questions",
      cases: [{ id: "c0", input: { question: "changed" } }, ...manyCases(1100, "added")],
    },
  ];
  const bundle = await stage(project, bundleOf({ datasets }));
  const body = await bundle.commitBody({ old: "update" });
  const [before, cases] = [
    await rowCounts(project),
    await api.get(`/evaluation/datasets/${datasetId}/items`),
  ];

  const mend = () => db.$executeRaw`ALTER TABLE "LaunchTemplateVersion" DROP CONSTRAINT IF EXISTS fault`;
  onTestFinished(mend);
  await db.$executeRaw`ALTER TABLE "LaunchTemplateVersion" ADD CONSTRAINT fault CHECK (false) NOT VALID`;
  expect(await api.refusal("POST", `${bundle.path}/commit`, body)).toBe("500 internal");
  expect(await rowCounts(project)).toEqual(before);
  expect(await api.get(`/evaluation/datasets/${datasetId}/items`)).toEqual(cases);

  await mend();
  await api.post(`${bundle.path}/commit`, body);
  expect((await api.get("/evaluation/datasets")).map(({ caseCount }) => caseCount)).toEqual([2101, 1105]);
});

test("a lost reply replays the receipt: at once, after the bytes expire, and never for another body", async () => {
  const project = await givenProject();
  const { api } = project;
  const { id, path, commitBody } = await stage(project);
  const body = await commitBody();
  const [receipt, ...others] = await Promise.all(range(3).map(() => api.post(`${path}/commit`, body)));
  expect(decisionsOf(receipt)).toEqual(all("create"));
  expect(others).toEqual([receipt, receipt]);

  await runtime().db.bundleSession.update({ where: { id }, data: { expiresAt: new Date() } });
  expect(await api.refusal("GET", path)).toBe("404 not_found");
  await stage(project);
  expect(await runtime().db.bundleChunk.count({ where: { sessionId: id } })).toBe(0);
  expect(await api.post(`${path}/commit`, body)).toEqual(receipt);
  expect(await api.refusal("POST", `${path}/commit`, { ...body, previewHash: "other" })).toBe(
    "409 request_key_conflict requestKey",
  );
});

test("two sessions of one bundle that commit together make it once", async () => {
  const project = await givenProject();
  const sessions = [await stage(project), await stage(project)];
  const bodies = [await sessions[0].commitBody(), await sessions[1].commitBody()];
  const replies = await Promise.all(
    sessions.map(({ path }, n) => project.api.refusal("POST", `${path}/commit`, bodies[n])),
  );
  expect(replies.sort()).toEqual(["200", "409 revision_conflict previewHash"]);
  expect(await rowCounts(project)).toMatchObject({ dataset: 2, caseRevision: 6, stagedDataset: 0 });
});

test("a change on either side needs a resolution, a stale preview conflicts, and omitted cases stay", async () => {
  const project = await givenProject();
  const { admin, api } = project;
  const [, evaluator, , dataset] = (await (await stage(project)).commit()).objects;
  await setRule(admin, { evaluatorId: evaluator.id, on: "dataset", targetId: dataset.id, isActive: true });
  await api.post(`/evaluation/evaluators/${evaluator.id}/versions`, {
    config: { ...EQUALS, ignoreCase: true },
  });

  const datasets = [
    { key: "cases", name: "Cases", cases: [{ id: "b", input: { question: "new" }, expected: "new" }] },
  ];
  const bundle = await stage(project, bundleOf({ datasets }));
  const preview = await bundle.preview();
  expect(decisionsOf(preview)).toEqual({
    ...all("unchanged"),
    equals: "conflict",
    cases: "conflict",
    nightly: "conflict",
  });
  expect(preview.objects[1]).toMatchObject({
    revision: 2,
    notes: [expect.stringContaining("edited"), expect.stringContaining("1 rule")],
  });
  expect(await api.refusal("POST", `${bundle.path}/commit`, await bundle.commitBody())).toBe(
    "409 resource_conflict resolutions.equals",
  );

  const resolutions = { equals: "update", cases: "update", nightly: "update" };
  const stale = await bundle.commitBody(resolutions);
  await api.post(`/evaluation/datasets/${dataset.id}/items`, {
    items: [{ id: "c", input: { question: "c" } }],
  });
  expect(await api.refusal("POST", `${bundle.path}/commit`, stale)).toBe("409 revision_conflict previewHash");

  expect((await bundle.commit(resolutions)).objects.map(({ revision }) => revision)).toEqual([
    1, 3, 1, 3, 1, 2,
  ]);
  expect(
    (await api.get(`/evaluation/datasets/${dataset.id}/items`)).map(({ input }) => input.question),
  ).toEqual(["a", "new", "c"]);
});

test("a preview names the field of each issue", async () => {
  const project = await givenProject();
  const fieldsOf = async (bundle) =>
    (await (await stage(project, bundle)).preview()).issues.map(({ field }) => field);
  const agentWith = (config) => ({
    agents: [{ key: "bot", name: "Bot", config: { kind: "model", prompt: "x", ...config } }],
    templates: [],
  });

  expect(await fieldsOf(bundleOf({ format: "assay.evaluation-bundle/v2", experiments: [] }))).toEqual([
    "format",
    "experiments",
  ]);
  expect(await fieldsOf(bundleOf(agentWith({ model: "unbound" })))).toEqual(["agents.0.config.model"]);
  expect(await fieldsOf(bundleOf(agentWith({ model: "small", effort: "high" })))).toEqual([
    "agents.0.config.effort",
  ]);
  expect(
    await fieldsOf(
      bundleOf({ slices: [{ key: "smoke", name: "S", dataset: "cases", caseIds: ["a", "z"] }] }),
    ),
  ).toEqual(["slices.0.caseIds.1", "templates.0.slice"]);
  expect(await fieldsOf(Buffer.from("{\n,"))).toEqual([""]);
  expect(
    await fieldsOf(Buffer.from(`\ufeff${JSON.stringify(bundleOf(), null, 2).replaceAll("\n", "\r\n")}`)),
  ).toEqual([]);
});

test("a session is its maker's, takes only the file's own bytes, and needs the right to add agents", async () => {
  const project = await givenProject();
  const { admin, api } = project;
  const { id, path, opening } = await stage(project);
  expect(await api.post("/evaluation/bundles", opening)).toMatchObject({ id, missingChunks: [] });
  expect(await api.refusal("POST", "/evaluation/bundles", { ...opening, size: 1 })).toBe(
    "409 request_key_conflict requestKey",
  );
  expect(await api.refusal("POST", "/evaluation/bundles", { ...opening, size: 2 ** 24 + 1 })).toBe(
    "400 invalid_request size",
  );
  expect(await (await givenClient(await givenMember(admin.teamId, "admin"))).refusal("GET", path)).toBe(
    "404 not_found",
  );
  expect(
    await (
      await givenClient(admin, ["evaluation.read", "evaluation.manage"])
    ).refusal("POST", `${path}/preview`, {}),
  ).toBe("403 not_authorized");

  const other = `/evaluation/bundles/${(await api.post("/evaluation/bundles", { ...opening, requestKey: "other", size: 1 })).id}`;
  expect((await api.send("POST", `${other}/preview`, {})).error.message).toContain("Chunk 0");
  for (const data of ["QQ", "QR==", "QUE="])
    expect(await api.refusal("PUT", `${other}/chunks/0`, { data })).toBe("400 invalid_request data");
  for (const _ of range(2)) await api.put(`${other}/chunks/0`, { data: "QQ==" });
  expect(await api.refusal("PUT", `${other}/chunks/0`, { data: "Qg==" })).toBe("409 resource_conflict data");
  expect((await api.send("POST", `${other}/preview`, {})).error.message).toContain("SHA-256");
});

test("a request takes several chunks in a row, and only whole ones", async () => {
  const { api } = await givenProject();
  const bytes = randomBytes(20.5 * CHUNK_BYTES);
  const { id } = await api.post("/evaluation/bundles", {
    requestKey: "k",
    sha256: hashOf(bytes),
    size: bytes.length,
  });
  const path = `/evaluation/bundles/${id}`;
  const put = (from, to, file = bytes) =>
    api.refusal("PUT", `${path}/chunks/${from}`, {
      data: file.toString("base64", from * CHUNK_BYTES, to * CHUNK_BYTES),
    });

  for (const to of [1.5, 17]) expect(await put(0, to)).toBe("400 invalid_request data");
  expect([await put(1, 17), await put(16, 21)]).toEqual(["200", "200"]);
  expect(await put(3, 5, randomBytes(bytes.length))).toBe("409 resource_conflict data");
  expect((await api.get(path)).missingChunks).toEqual([0]);
  await put(0, 1);
  const chunks = await runtime().db.bundleChunk.findMany({
    where: { sessionId: id },
    orderBy: { index: "asc" },
  });
  expect(Buffer.concat(chunks.map((chunk) => chunk.bytes)).equals(bytes)).toBe(true);
});
