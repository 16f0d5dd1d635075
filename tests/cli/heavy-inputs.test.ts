import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { echoCases, jsonLines, range } from "../support/files";
import { HEAVY_FILES, HEAVY_TEMPLATES, launchWith } from "../support/heavy-inputs";
import { serve } from "../support/process";
import { startServed } from "../support/served";
import { signedIn } from "../support/session";
import { givenSuite } from "../support/suite";

/** It holds for each thread of a process. */
const CAP = { NODE_OPTIONS: "--max-old-space-size=1024" };

let served, request;

beforeAll(async () => {
  served = await startServed({ env: CAP });
  request = await signedIn(served.url, served.teamId);
});

afterAll(async () => expect(await served.stop()).toBe(""));

test.each(HEAVY_FILES)(
  "the file $name is read or refused by name, within the cap",
  { timeout: 240_000 },
  async ({ name, content, refusal, cases }) => {
    const { data, error } = await request("previewImport", {}, new File([content()], name));
    expect(error?.message ?? data.problem ?? data.counts.added).toEqual(
      refusal ? expect.stringContaining(refusal) : cases,
    );
  },
);

test.each(HEAVY_TEMPLATES)("$name is refused at its first case", async ({ name, prompt, refusal }) => {
  await expect(launchWith(served, name, prompt)).rejects.toThrow(
    new RegExp(`“c0”. The template .*${refusal}`),
  );
});

test("uniqueItems tells 20,000 objects apart, whatever the order of their keys", async () => {
  const items = range(20_000).map((n) => ({ a: n, b: 0 }));
  const { assay, result } = await givenSuite({
    count: 3,
    answer: ({ prompt }) => JSON.stringify(prompt === "q0" ? [...items, { b: 0, a: 7 }] : items),
    evaluators: [
      { name: "unique", kind: "assertion", check: "json", schema: { type: "array", uniqueItems: true } },
    ],
  });
  await assay("run --output out", CAP);
  expect(result().experiments[0].scores[0].mean).toBeCloseTo(2 / 3);
});

test("a suite refuses a file of cases whose aliases are too large", async () => {
  const [{ content, refusal }] = HEAVY_FILES;
  const { assay, write } = await givenSuite({ cases: "cases.yaml" });
  write("cases.yaml", content());
  expect(await assay("run", CAP)).toMatchObject({ code: 2, stderr: expect.stringContaining(refusal) });
});

test("an import that is killed leaves its name free for the next", async () => {
  const killed = await startServed();
  onTestFinished(killed.stop);
  const file = (count) => new File([jsonLines(echoCases(count))], "cases.jsonl");
  const cutShort = (await signedIn(killed.url, killed.teamId))(
    "importCases",
    { name: "Cases" },
    file(100_000),
  );
  await expect.poll(() => killed.api("GET", "/evaluation/datasets")).toHaveLength(1);
  process.kill(killed.pid, "SIGKILL");
  await expect(cutShort).rejects.toThrow();

  const server = await serve(killed.dataDir);
  onTestFinished(() => server.stop("SIGKILL"));
  const again = await signedIn(server.url, killed.teamId);
  expect((await again("importCases", { name: "Cases" }, file(3))).data).toMatchObject({
    version: 1,
    added: 3,
  });
  expect((await again("importCases", { name: "Cases" }, file(3))).error.message).toContain("Another dataset");
});
