import { afterAll, beforeAll, expect, test } from "vitest";
import { echoCases } from "../support/files";
import { fencedIn, refusal, says } from "../support/provider";
import { startServed } from "../support/served";
import { freshStorage } from "../support/storage";
import { givenStoredSuite, passagesFor } from "../support/stored-suite";
import { givenSuite } from "../support/suite";

let served;
let storage;
let env;

beforeAll(async () => {
  storage = await freshStorage();
  served = await startServed({ dataDir: storage.config.dataDir, env: storage.env });
  env = { ASSAY_URL: served.url, ASSAY_TOKEN: served.token };
});

afterAll(async () => {
  await served.stop();
  await storage.remove();
});

test("an upload makes ordinary experiments with the same figures, once, and later runs compare with them", async () => {
  const answer = ({ prompt, body }) => {
    if (fencedIn(prompt, "output")) return says({ score: prompt.includes("wrong") ? 10 : 90 });
    if (prompt === "q59") return refusal(400, "No.");
    return body.model === "large" && prompt.length === 2 ? "wrong" : prompt;
  };
  const evaluators = [
    { name: "right", kind: "assertion", check: "equals" },
    { name: "good", kind: "judge", model: "small", rubric: "Good." },
  ];
  // Large enough to go in two parts.
  const records = echoCases(60).map((item) => ({ ...item, metadata: { padding: "x".repeat(150_000) } }));
  const { assay, result } = await givenSuite({ records, answer, evaluators });
  await assay("run --models small,large --output out");

  const { stdout } = await assay("upload out --json", env);
  const [small, large] = JSON.parse(stdout).experiments;
  expect((await assay("upload out --json", env)).stdout).toBe(stdout);
  expect(await served.api("GET", "/evaluation/experiments")).toMatchObject([
    { id: large.id, overallStatus: "finished_with_errors", datasetVersion: 1 },
    { id: small.id },
  ]);

  const { aggregates } = await served.api(
    "GET",
    `/evaluation/experiments/${large.id}/compare?baseline=${small.id}`,
  );
  expect(aggregates).toMatchObject(
    result().comparisons.map(({ score: name, difference, interval, verdict }) => ({
      name,
      sourceKind: "judge",
      difference,
      interval,
      verdict,
    })),
  );
  const [{ id }] = await served.api("GET", `/evaluation/experiments/${large.id}/items?limit=1`);
  expect(await served.api("GET", `/evaluation/items/${id}`)).toMatchObject({
    output: "wrong",
    scores: [{ value: 0 }, { value: 10, comment: "Because." }],
    trace: { spans: [{ kind: "agent" }, { kind: "model", request: { method: "POST" } }] },
  });

  const later = await assay(`run --model large --baseline ${small.id} --upload`, env);
  const headline = /bot is worse: [^\n]* cases/.exec(later.stdout)[0];
  const { pathname, search } = new URL(later.stdout.trim().split("\n").at(-1));
  const { summary } = await served.api("GET", `/evaluation/${pathname.split("/evaluate/")[1]}${search}`);
  expect([later.code, summary.headline.sentence]).toEqual([1, headline.replace("bot", "bot (echo)")]);
});

test("a run of a model with a long alias can be uploaded", async () => {
  const alias = "a-maker/a-model-with-a-name-that-goes-on-17B-Instruct";
  const { assay } = await givenSuite({
    name: "n".repeat(60),
    models: { small: { connection: "local", model: "m" }, [alias]: { connection: "local", model: "m" } },
  });
  expect((await assay(`run --models ${alias} --upload`, env)).code).toBe(0);
});

test("push names what the server lacks, updates what the suite changed, and keeps what the console did", async () => {
  const { assay, write, suite, provider } = await givenSuite({
    name: "pushed",
    evaluators: [{ name: "same", kind: "assertion", check: "equals" }],
  });
  expect(await assay("push", env)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^assay.yaml:\d+: agents.bot: .*“local”/),
  });
  await served.api("POST", "/connections", { name: "local", kind: "openai", baseUrl: provider.url });
  expect((await assay("push", env)).stdout).toMatch(/^(create .*\n){4}$/);

  const [{ plan }] = await served.api("GET", "/evaluation/templates");
  const {
    subjects: [subject],
    ...rest
  } = plan;
  const baseline = await served.run({ ...rest, subject });
  expect(await assay(`run --baseline ${baseline}`, env)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("on 4 cases"),
  });

  write("assay.yaml", { ...suite, agents: { bot: { ...suite.agents.bot, system: "Be brief." } } });
  expect((await assay("push", env)).stdout).toMatch(/update +agent/);
  await served.api("POST", `/agents/${subject.agentId}/snapshots`, {
    config: { kind: "model", model: { connection: "local", model: "m" }, prompt: "Edited" },
  });
  expect(await assay("push", env)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/conflict +agent/),
  });
  expect((await assay("push --force", env)).code).toBe(0);
});

test("an upload keeps what a run reused, and that it stopped early", async () => {
  const agentOf = (prompt) => ({ kind: "model", model: "small", prompt });
  const agents = { before: agentOf("No"), after: agentOf("{{question}}") };
  const { assay } = await givenSuite({ name: "early", count: 480, agents });
  await assay("run --agent before --output first");
  await assay("run --stop-early --reuse first --output out");
  const uploaded = async (folder) =>
    JSON.parse((await assay(`upload ${folder} --json`, env)).stdout).experiments;
  const [[original], [before, after]] = [await uploaded("first"), await uploaded("out")];
  const read = ({ id }, path) => served.api("GET", `/evaluation/experiments/${id}${path}`);

  expect(await read(before, "/summary")).toMatchObject({
    reused: { attempts: 30 },
    costs: { generation: { calls: 0 } },
  });
  expect((await read(after, `/compare?baseline=${before.id}`)).summary.headline.detail).toMatch(
    /^Settled after 30 of 480/,
  );
  await expect(read(before, `/compare?baseline=${original.id}`)).rejects.toThrow("the very same outputs");
  await expect(served.api("POST", `/evaluation/experiments/${after.id}/run-rest`, {})).rejects.toThrow(
    "A suite ran this",
  );
});

test("a stored folder is uploaded with its contexts", async () => {
  const { assay } = await givenStoredSuite();
  const [{ id }] = JSON.parse((await assay("upload old --json", env)).stdout).experiments;
  expect(await served.api("GET", `/evaluation/experiments/${id}/items?limit=1`)).toMatchObject([
    { output: "30 days", context: passagesFor("q0"), scores: [{ value: 1 }, { value: 1 }] },
  ]);
});
