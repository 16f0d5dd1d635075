import { afterAll, beforeAll, expect, test } from "vitest";
import { givenBaseline, startServed } from "../support/served";
import { freshStorage } from "../support/storage";
import { givenFolder } from "../support/suite";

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

async function storedCases(suite) {
  const datasets = await served.api("GET", "/evaluation/datasets");
  const { id } = datasets.find(({ name }) => name.includes(suite));
  const headers = { authorization: `Bearer ${served.token}` };
  return (await fetch(`${served.url}/management/v1/evaluation/datasets/${id}/items`, { headers })).text();
}

test.each(["upload out", "push"])("assay %s stores a suite's scalars as typed", async (command) => {
  const [name] = command.split(" ");
  const { assay } = givenFolder({
    "echo.mjs": "export default (input) => input.says;",
    "assay.yaml": `name: ${name}
cases: [{ id: 1.10, says: 2.50, expected: 3.10, checks: { check: contains, value: True } }]
agents: { echo: { kind: module, path: echo.mjs } }
evaluators: [{ name: right, kind: assertion, check: contains, value: 3.10 }]`,
  });
  await assay("run --output out");
  expect(await assay(command, env)).toMatchObject({ code: 0 });

  const stored = await storedCases(name);
  expect(stored).toContain('"id":"1.10","input":{"says":2.50},"expected":3.10');
  expect(stored).toContain('"value":"True"');
});

test("a --config file's texts are as typed, and its numbers are numbers", async () => {
  const { configOf, baselineId } = await givenBaseline(served, "config");
  const { model, prompt } = configOf("New: ");
  const { assay } = givenFolder({
    "agent.yaml": `kind: model
model: { connection: ${model.connection}, model: 4.10 }
temperature: 0.70
prompt: ${JSON.stringify(prompt)}`,
  });
  await assay(`ci --dataset config --agent config --baseline ${baselineId} --config agent.yaml`, env);

  const sent = served.provider.requests.find((request) => request.prompt.startsWith("New: "));
  expect(sent.body).toMatchObject({ model: "4.10", temperature: 0.7 });
});
