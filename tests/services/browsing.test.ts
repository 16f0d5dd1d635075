import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { definitionOfQuestion } from "@/lib/core/review/question-schema";
import { runtime } from "@/lib/platform/runtime";
import { listFieldValues, listFilterChoices } from "@/lib/services/browsing/filter-choices";
import { getSession } from "@/lib/services/browsing/get-session";
import { getTrace } from "@/lib/services/browsing/get-trace";
import { listSessions } from "@/lib/services/browsing/list-sessions";
import { countTraces, listTraces } from "@/lib/services/browsing/list-traces";
import { deleteView, listViews, renameView, saveView } from "@/lib/services/browsing/saved-views";
import { saveEvaluator } from "@/lib/services/evaluators/save-evaluator";
import { findByName } from "@/lib/services/home/find-by-name";
import { storeFeedback } from "@/lib/services/ingest/store-feedback";
import { closeReview } from "@/lib/services/reviews/close-review";
import { storeReview } from "@/lib/services/reviews/create/store-review";
import { getReview } from "@/lib/services/reviews/get-review";
import { saveLabel } from "@/lib/services/reviews/labels/save-label";
import { pickTraces } from "@/lib/services/traces/pick-traces";
import { givenClient } from "../support/api";
import { range } from "../support/files";
import { givenAdmin, givenMember } from "../support/given";
import { givenPass, givenTraces, gradePending } from "../support/given-traces";

const HOUR = 3_600_000;

const hex = (n) => String(n).padStart(32, "a");

/** The nth has the id `hex(n)`, and by default the output "n". */
const givenNumbered = (actor, items, first = 0) =>
  givenTraces(
    actor,
    items.map((item, n) => ({ traceId: hex(first + n), output: String(first + n), ...item })),
  );

const numbersOf = (rows) => rows.map(({ id }) => Number(id.replace(/^a+/, "")));

/** The numbers of the matching traces, in rising order. The list, its count and a selection must agree. */
async function matching(actor, filter) {
  const { rows } = await listTraces(actor, { filter });
  const picked = await pickTraces(runtime().db, actor.teamId, { filter }, actor.userId);
  expect([(await countTraces(actor, { filter })).total, picked.length]).toEqual([rows.length, rows.length]);
  return numbersOf(rows).sort();
}

async function expectMatches(actor, table) {
  for (const [filter, numbers] of table)
    expect(await matching(actor, filter), JSON.stringify(filter)).toEqual(numbers);
}

const refusal = (work) => work.catch(({ code, field }) => [code, field].join(" ").trim());

test("each part of a filter narrows the list, within the team", async () => {
  const [admin, other] = [await givenAdmin(), await givenAdmin()];
  const items = [
    {
      input: "Is the GIFT card 100% refundable?",
      service: "shop",
      version: "1",
      userId: "a'b\0",
      tool: "refund",
    },
    {
      output: "Ærlig talt: a card as a gift",
      service: "shop",
      version: "2",
      sessionId: "../s",
      hasError: true,
    },
    { startedAt: "2020-03-04T23:30:00Z", environment: "staging", latencyMs: 5000 },
  ];
  const [{ traceId }] = await givenNumbered(admin, items);
  await givenNumbered(other, items);
  const importId = randomUUID();
  await runtime().db.productionTrace.update({ where: { id: traceId }, data: { costUsd: 0.02 } });

  await expectMatches(admin, [
    [{}, [0, 1, 2]],
    [{ search: "gift CARD" }, [0, 1]],
    [{ search: '"gift card"' }, [0]],
    [{ search: "ærLIG" }, [1]],
    [{ search: "0%" }, [0]],
    [{ search: "_" }, []],
    [{ search: hex(2).toUpperCase() }, [2]],
    [{ last: "1h" }, [0, 1]],
    [{ from: "2020-03-04", to: "2020-03-04" }, [2]],
    [{ to: "2020-03-05T00:30:00+01:00" }, []],
    [{ service: "shop" }, [0, 1]],
    [{ service: "shop", version: "2" }, [1]],
    [{ environment: "staging" }, [2]],
    [{ userId: "a'b\0" }, [0]],
    [{ sessionId: "../s" }, [1]],
    [{ tool: "refund" }, [0]],
    [{ hasError: true }, [1]],
    [{ hasError: false }, [0, 2]],
    [{ minLatencyMs: 100, maxLatencyMs: 100 }, [1]],
    [{ minCostUsd: 0.01 }, [0]],
    // An unknown cost is not a low one.
    [{ maxCostUsd: 0.01 }, []],
    [{ importId }, []],
  ]);

  expect(await listFieldValues(admin, { field: "version" })).toEqual(["2", "1"]);
  expect(await listFieldValues(admin, { field: "tool", search: "FUN" })).toEqual(["refund"]);
  expect(await findByName(admin, { search: hex(0).toUpperCase() })).toMatchObject([
    { section: "traces", id: hex(0) },
  ]);
  expect(await findByName(await givenMember(admin.teamId, "reviewer"), { search: hex(0) })).toEqual([]);
});

test("scores filter by series, and feedback under any name", async () => {
  const { db } = runtime();
  const admin = await givenAdmin();
  const traces = await givenNumbered(admin, [{}, {}, {}, {}]);
  const passes = [];
  for (const value of ["0", "1"]) {
    const config = { kind: "assertion", check: "contains", value };
    const { versionId } = await saveEvaluator(admin, { name: `Has ${value}`, config });
    passes.push(await givenPass(admin, versionId, traces.slice(0, 3)));
  }
  await gradePending(admin, passes);
  const [first, second] = passes.map(({ id }) => id);
  await db.score.updateMany({
    where: { seriesId: first, traceId: traces[2].traceId },
    data: { status: "errored", number: null },
  });
  await storeFeedback(db, admin.teamId, [
    { traceId: hex(0), name: "thumb", value: true },
    { traceId: hex(1), name: "solved", value: false, comment: "Still broken" },
    { traceId: hex(1), name: "mood", value: "sad, angry" },
    { traceId: hex(2), name: "stars", value: 2 },
    { traceId: hex(9), name: "thumb", value: false },
  ]);
  const { series } = await listFilterChoices(admin, {});
  const [mood, stars] = ["mood", "stars"].map((name) => series.find((one) => one.name === name).id);

  await expectMatches(admin, [
    [{ score: `${first}:pass` }, [0]],
    [{ score: `${first}:fail` }, [1]],
    [{ score: `${first}:errored` }, [2]],
    [{ score: `${first}:missing` }, [2, 3]],
    [{ score: `${second}:fail` }, [0, 2]],
    [{ score: `${second}:fail,${first}:graded` }, [0]],
    [{ score: `${stars}:..2` }, [2]],
    [{ score: `${stars}:2.5..` }, []],
    [{ score: `${mood}:=sad%2C angry` }, [1]],
    [{ feedback: "negative" }, [1]],
    [{ feedback: "positive" }, [0]],
    [{ feedback: "any" }, [0, 1, 2]],
    [{ feedback: "none" }, [3]],
  ]);
  for (const [actor, score] of [
    [admin, `${stars}:fail`],
    [admin, `${first}:=Yes`],
    [await givenAdmin(), `${first}:fail`],
  ])
    expect(await refusal(listTraces(actor, { filter: { score } })), score).toBe("invalid_request score");

  const api = await givenClient(admin);
  expect(await api.get(`/traces/${hex(1).toUpperCase()}`)).toMatchObject({
    ...{ id: hex(1), input: "Question 1", output: "1", sessionId: null, inputTokens: null, costUsd: null },
    spans: expect.arrayContaining([
      { id: expect.any(String), parentId: null, name: "answer", kind: "agent" },
    ]),
    scores: [
      { name: "Has 0", seriesId: first, status: "graded", value: 0 },
      { name: "Has 1", status: "graded", value: 1 },
      { name: "solved", sourceKind: "api", value: 0, comment: "Still broken" },
      { name: "mood", value: "sad, angry" },
    ],
  });
  expect(numbersOf(await api.get("/traces?feedback=negative&hasError=false&maxLatencyMs=100"))).toEqual([1]);
  expect(await api.get("/traces?minCostUsd=0.001")).toEqual([]);
  expect(await api.refusal("GET", "/traces?session=a")).toBe("400 invalid_request session");
  expect(await api.refusal("GET", "/traces?cursor=1")).toBe("400 invalid_request cursor");
  // Only feedback has come for this one.
  expect(await api.refusal("GET", `/traces/${hex(9)}`)).toMatch(/^404/);
});

test("a blind review's labels show in no list or filter until the reader has given their own", async () => {
  const { db } = runtime();
  const admin = await givenAdmin();
  const [first, second] = [
    await givenMember(admin.teamId, "editor"),
    await givenMember(admin.teamId, "editor"),
  ];
  const traces = await givenNumbered(admin, [{}, {}]);
  const options = [{ label: "Good", passes: true }, { label: "Rude" }, { label: "Wrong" }];
  const { id: reviewId } = await storeReview(db, {
    ...{ teamId: admin.teamId, name: "Blind", guidelines: "", sampling: "random", labelsPerScenario: 2 },
    reviewerIds: [first.userId, second.userId],
    definitions: [definitionOfQuestion({ name: "Kind", type: "single_choice", options })],
    targets: traces.map((target) => ({ ...target, hasOutput: true })),
  });
  const [field] = (await getReview(admin, { reviewId })).fields;
  async function label(actor, n, value) {
    const { id } = await db.scenario.findFirst({ where: { reviewId, traceId: traces[n].traceId } });
    await saveLabel(actor, { scenarioId: id, content: { values: { [field.id]: value } } });
  }
  await label(first, 0, "Rude");
  await label(first, 1, "Wrong");
  await label(second, 1, "Wrong");

  const [{ id }] = (await listFilterChoices(admin, {})).series;
  const seen = (actor) =>
    Promise.all(["fail", "=Rude", "missing"].map((is) => matching(actor, { score: `${id}:${is}` })));
  const failing = { filter: { score: `${id}:fail` } };

  expect(await seen(admin)).toEqual([[0, 1], [0], []]);
  expect(await seen(second)).toEqual([[1], [], [0]]);
  expect((await getTrace(second, { traceId: hex(0) })).scores).toMatchObject([
    { status: "pending", number: null, cell: "missing", isHidden: true },
  ]);
  expect(await pickTraces(db, admin.teamId, failing)).toEqual([]);

  await closeReview(admin, { reviewId, closed: true });
  expect(await seen(second)).toEqual([[0, 1], [0], []]);
  expect(await pickTraces(db, admin.teamId, failing)).toHaveLength(2);
});

test("pages of traces and of sessions miss and repeat nothing while traces arrive", async () => {
  const admin = await givenAdmin();
  const start = Date.now() - HOUR;
  // Three traces share each time, and each session is spread over the whole list.
  await givenNumbered(
    admin,
    range(9).map((n) => ({ startedAt: start + Math.floor(n / 3), sessionId: `s${n % 4}` })),
  );
  let arrived = 100;

  async function readAll(list, size) {
    const expected = (await list(admin, {})).rows.map(({ id }) => id);
    const ids = [];
    for (let cursor, more = true; more; more = !!cursor) {
      const page = await list(admin, { size, cursor });
      ids.push(...page.rows.map(({ id }) => id));
      cursor = page.next;
      await givenNumbered(
        admin,
        range(4).map((n) => ({ sessionId: `s${n}` })),
        (arrived += 4),
      );
    }
    expect(ids).toEqual(expected);
    return ids;
  }

  expect((await readAll(listSessions, 1)).sort()).toEqual(["s0", "s1", "s2", "s3"]);
  expect(await readAll(listTraces, 7)).toHaveLength(25);
});

test("a filter that matches nothing recent finds the older traces", async () => {
  const { db } = runtime();
  const admin = await givenAdmin();
  await givenNumbered(
    admin,
    range(3).map((n) => ({ startedAt: n * HOUR, version: "old", sessionId: `s${n % 2}` })),
  );
  await db.$executeRaw`
    INSERT INTO "ProductionTrace" (id, "teamId", "otelId", "startedAt", "receivedAt", "spanCount")
    SELECT gen_random_uuid(), ${admin.teamId}::uuid, md5(n::text), now(), now(), 1 FROM generate_series(1, 2001) n`;
  const filter = { version: "old" };

  const page = await listTraces(admin, { filter, size: 2 });
  const rest = await listTraces(admin, { filter, size: 2, cursor: page.next });
  expect([numbersOf(page.rows), numbersOf(rest.rows), rest.next]).toEqual([[2, 1], [0], undefined]);
  expect((await listSessions(admin, { filter })).rows).toMatchObject([
    { id: "s0", traceCount: 2 },
    { id: "s1" },
  ]);
  expect((await listTraces(admin, { filter, recentOnly: true })).rows).toEqual([]);
  expect(await countTraces(admin, { filter: {}, most: 10 })).toMatchObject({ total: 10 });
});

test("a session is one conversation, and an erased trace is listed but never picked", async () => {
  const { db } = runtime();
  const admin = await givenAdmin();
  const sessionId = "a/b ?\0";
  const chat = (...texts) =>
    JSON.stringify({
      messages: texts.map((content, n) => ({ role: n % 2 ? "assistant" : "user", content })),
    });
  const traces = await givenNumbered(admin, [
    { sessionId, input: chat("Hi", "Hello", "Refund?"), output: "Order?", model: "m" },
    { sessionId, input: chat("Hi", "Hello", "Refund?", "Order?", "A1"), output: "Done", hasError: true },
    { sessionId },
  ]);
  await db.productionTrace.update({ where: { id: traces[2].traceId }, data: { erasedAt: new Date() } });
  await db.spanBatch.deleteMany({ where: { traceId: traces[2].traceId } });

  const session = await getSession(admin, { sessionId });
  const said = session.turns.map(({ earlier, question, answer }) =>
    [...earlier, question, answer].map((one) => one?.text),
  );
  expect(said).toEqual([
    ["Hi", "Hello", "Refund?", "Order?"],
    ["A1", "Done"],
    [undefined, undefined],
  ]);
  expect(session).toMatchObject({
    traceCount: 3,
    errorCount: 1,
    inputTokens: 100,
    costUsd: null,
    input: "Refund?",
  });
  expect(await refusal(getSession(await givenAdmin(), { sessionId }))).toBe("not_found");

  expect(await getTrace(admin, { traceId: hex(2) })).toMatchObject({
    erased: true,
    question: { text: "[erased]" },
  });
  expect(await countTraces(admin, { filter: {} })).toEqual({ total: 3, erased: 1 });
  expect(await pickTraces(db, admin.teamId, { traceIds: [hex(2), hex(1), hex(1)] })).toEqual([
    traces[1].traceId,
  ]);

  const drawn = new Set();
  for (const _ of range(30)) {
    const sample = await pickTraces(db, admin.teamId, { filter: {}, sampleSize: 1 });
    drawn.add(sample.join());
  }
  expect(drawn).toEqual(new Set([traces[0].traceId, traces[1].traceId]));
});

test("a team's views are saved, renamed and deleted", async () => {
  const [admin, other] = [await givenAdmin(), await givenAdmin()];
  const view = { name: "Slow", filter: { minLatencyMs: 2000, userId: "a\0" }, listsSessions: true };
  const { id: viewId } = await saveView(admin, view);
  await saveView(admin, { name: "Broken", filter: { hasError: true } });

  expect(await saveView(admin, view)).toEqual({ id: viewId });
  expect(await refusal(saveView(admin, { ...view, filter: {} }))).toBe("resource_conflict name");
  expect(await refusal(renameView(admin, { viewId, name: "Broken" }))).toBe("resource_conflict name");
  expect(await refusal(renameView(admin, { viewId, name: "New", basedOn: "Old" }))).toBe("revision_conflict");
  expect(await refusal(renameView(other, { viewId, name: "Mine" }))).toBe("not_found");
  expect(await refusal(deleteView(other, { viewId }))).toBe("not_found");
  expect(await listViews(other, {})).toEqual([]);

  await renameView(admin, { viewId, name: "Awful", basedOn: "Slow" });
  expect(await listViews(admin, {})).toMatchObject([{ ...view, name: "Awful" }, { name: "Broken" }]);
  await deleteView(admin, { viewId });
  expect(await listViews(admin, {})).toMatchObject([{ name: "Broken" }]);
});
