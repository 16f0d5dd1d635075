import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { range } from "../support/files";
import { startServed } from "../support/served";
import { freshStorage } from "../support/storage";
import { givenSuite } from "../support/suite";

test("a conversation whose raw requests are too large to upload goes without them, and costs no other case", async () => {
  const storage = await freshStorage();
  onTestFinished(storage.remove);
  const served = await startServed({ dataDir: storage.config.dataDir, env: storage.env });
  onTestFinished(served.stop);

  // Each request repeats the earlier answers, which do not compress.
  const { assay } = await givenSuite({
    records: [
      { id: "long", turns: range(30).map(String), expected: "0" },
      { id: "short", turns: ["one"], expected: "0" },
    ],
    agents: { bot: { kind: "model", model: "small", prompt: "{{turn}}" } },
    answer: () => randomBytes(50_000).toString("base64"),
  });
  await assay("run --output out");

  const upload = await assay("upload out --json", { ASSAY_URL: served.url, ASSAY_TOKEN: served.token });
  expect(upload).toMatchObject({ code: 0, stderr: "" });
  const [{ id }] = JSON.parse(upload.stdout).experiments;
  expect(await served.api("GET", `/evaluation/experiments/${id}`)).toMatchObject({
    overallStatus: "finished",
    caseCount: 2,
  });
});
