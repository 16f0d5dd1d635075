import { expect, onTestFinished, test } from "vitest";
import { runtime } from "@/lib/platform/runtime";
import { compareExperiments } from "@/lib/services/compare/compare-experiments";
import { summarizeExperiment } from "@/lib/services/results/summarize-experiment";
import { GRADED_BACKUP, givenReleasedSuite } from "../support/released";
import { startServed } from "../support/served";
import { freshStorage } from "../support/storage";
import { givenInstallation } from "../support/stored";

test("an upgrade keeps every score, and marks only those whose rules have changed", async () => {
  const { run, inStorage } = await givenInstallation();
  expect((await run("restore", GRADED_BACKUP)).code).toBe(0);

  await inStorage(async () => {
    const { db } = runtime();
    const { userId, teamId } = await db.membership.findFirst();
    const [plain, again, tools] = await db.experiment.findMany({ orderBy: { id: "asc" } });
    const scoresOf = async ({ id: experimentId }) =>
      (await summarizeExperiment({ userId, teamId }, { experimentId })).map(
        ({ definition, figure, earlierRules }) => [definition.name, figure, earlierRules],
      );

    const assertions = [
      ["city", 1, 1],
      ["short", 1, undefined],
    ];
    expect(await scoresOf(plain)).toEqual([...assertions, ["kind", 1, undefined]]);
    expect(await scoresOf(tools)).toEqual([...assertions, ["kind", 1, 1]]);
    const { result } = await compareExperiments(
      { userId, teamId },
      { baselineId: plain.id, candidateIds: [again.id] },
    );
    expect(result.contests[0].series.map(({ verdict }) => verdict)).toEqual([
      "unclear",
      "unclear",
      "unclear",
    ]);
  });
});

test("a baseline on the server is graded again by itself, for a suite and for assay ci", async () => {
  const storage = await freshStorage();
  onTestFinished(storage.remove);
  const server = await startServed({ dataDir: storage.config.dataDir, env: storage.env });
  onTestFinished(server.stop);
  const { assay, result, provider, read, write } = await givenReleasedSuite("plain");
  const env = { ASSAY_URL: server.url, ASSAY_TOKEN: server.token };
  const { id: connection } = await server.api("POST", "/connections", {
    name: "local",
    kind: "openai",
    baseUrl: provider.url,
  });
  await server.api("POST", "/agents", {
    name: "Bot",
    config: { kind: "model", model: { connection, model: "small" }, prompt: "{{question}}" },
  });
  async function uploadOld() {
    write("old/run.json", JSON.stringify({ ...JSON.parse(read("old/run.json")), id: crypto.randomUUID() }));
    return JSON.parse((await assay("upload old --json", env)).stdout).experiments[0].id;
  }
  const figuresOf = async (id) =>
    (await server.api("GET", `/evaluation/experiments/${id}/summary`)).scores.map(({ figure }) => figure);

  const first = await uploadOld();
  expect((await assay(`run --baseline ${first} --output out`, env)).code).toBe(0);
  expect(result().comparisons.map(({ difference }) => difference)).toEqual([0, 0, 0]);

  const second = await uploadOld();
  expect(await assay(`ci --dataset plain --agent Bot --baseline ${second}`, env)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("again by today's rules"),
  });
  for (const id of [first, second]) expect(await figuresOf(id)).toEqual([1, 1, 1, 0]);
});
