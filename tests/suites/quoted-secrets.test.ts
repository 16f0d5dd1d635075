import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { fencedIn, refusal, says } from "../support/provider";
import { givenSuite } from "../support/suite";

const KEY = "sk-live-0123456789abcdef";
const ENV = { APP_KEY: KEY, STAGE: "production" };
const NO_KEY = { name: "tight", kind: "assertion", check: "contains", value: "sk-live", not: true };

function everythingIn(cwd, folder = "out") {
  return readdirSync(path.join(cwd, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(path.join(entry.parentPath, entry.name), "latin1"))
    .join("\n");
}

async function givenApp(connection, changes) {
  const given = await givenSuite({
    count: 1,
    agents: { bot: { kind: "http", connection: "app" } },
    ...changes,
  });
  Object.assign(given.suite.connections.app, connection);
  given.write("assay.yaml", given.suite);
  return given;
}

const PROGRAM = `
  import { writeFileSync } from "node:fs";
  writeFileSync("key.txt", process.env.APP_KEY);
  writeFileSync("key.bin", "\\0" + process.env.APP_KEY);
  console.error(process.env.APP_KEY);
  console.log("It is " + process.env.APP_KEY);`;

test.each([
  { kind: "http", connection: "app" },
  { kind: "module", path: "bot.mjs" },
  { kind: "command", command: ["node", "./program.mjs"], env: ["APP_KEY"] },
])("a $kind agent that leaks a key fails the check against it, and the key is kept nowhere", async (bot) => {
  const { assay, write, lines, cwd } = await givenApp(
    { apiKeyEnv: "APP_KEY" },
    { answer: () => `It is ${KEY}`, agents: { bot }, evaluators: [NO_KEY] },
  );
  write("bot.mjs", "export default () => `It is ${process.env.APP_KEY}`;");
  write("program.mjs", PROGRAM);
  const { code, stdout, stderr } = await assay("run --output out --verbose --junit out/junit.xml", ENV);

  expect(code).toBe(1);
  expect(lines()).toMatchObject([{ output: "It is [key]", scores: [{ value: 0 }] }]);
  const kept = stdout + stderr + everythingIn(cwd);
  for (const text of ["0123456789abcdef", btoa(`\0${KEY}`)]) expect(kept).not.toContain(text);
});

test("a judge that is asked after --resume gets a secret header's word, which is still kept nowhere", async () => {
  const { assay, provider, lines, cwd } = await givenApp(
    { headers: { "X-Env": "${STAGE}" } },
    {
      answer: ({ prompt }) => (prompt ? refusal(401, "Wrong key") : "Deploy to production"),
      evaluators: [{ name: "good", kind: "judge", model: "small", rubric: "It is good." }],
    },
  );
  await assay("run --output out", ENV);
  provider.answer = ({ prompt }) => says({ score: 90, reason: fencedIn(prompt, "output") });
  await assay("run --output out --resume", ENV);

  expect(fencedIn(provider.requests.at(-1).prompt, "output")).toBe("Deploy to production");
  expect(lines()).toMatchObject([{ scores: [{ value: 90, comment: "Deploy to [key]" }] }]);
  expect(everythingIn(cwd)).not.toContain("production");
});

test("a suite's plain header is sent, and left in the output", async () => {
  const { assay, lines } = await givenApp(
    { plainHeaders: { "x-env": "${STAGE}" } },
    { answer: ({ headers }) => `Deploy to ${headers["x-env"]}` },
  );
  await assay("run --output out", ENV);
  expect(lines()).toMatchObject([{ output: "Deploy to production" }]);
});
