import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { givenFolder } from "../support/suite";

const FILES = {
  "agent.mjs": `import { appendFileSync, readFileSync } from "node:fs";
    import "./lib/first.mjs";
    import "shared";
    import "installed";
    export default async ({ tool }) => {
      appendFileSync("calls.txt", "1");
      readFileSync(new URL("./system-prompt.md", import.meta.url));
      await import("./lib/late.mjs");
      await import(\`./tools/\${tool}.mjs\`);
      return "Yes";
    };`,
  "lib/first.mjs": 'export * from "./second.cjs"; import "../agent.mjs";',
  "lib/second.cjs": 'require("./third"); require("./settings.json");',
  "lib/third.js": "",
  "lib/settings.json": "{}",
  "lib/late.mjs": "",
  "tools/search.mjs": "",
  "system-prompt.md": "Be brief.",
  "packages/shared/index.js": 'require("./inner");',
  "packages/shared/inner.js": "",
  "node_modules/installed/package.json": '{"version": "1.0.0"}',
  "node_modules/installed/index.js": "",

  "typed.ts": 'import { reply } from "./lib/reply.js"; export default (): string => reply;',
  "tsconfig.json": '{"extends": "./absent.json"}',
  "lib/reply.ts": 'export { reply } from "./words";',
  "lib/words/index.ts": 'export const reply: string = "Yes";',

  "start.sh": '. "$(dirname "$0")/lib/setup.sh"; echo Yes',
  "lib/setup.sh": "",
  "main.py": "from app import (\n  steps,\n)\n",
  "app/__init__.py": "",
  "app/steps.py": "from .util import x",
  "app/util.py": "",
  "AGENTS.md": "Be brief.",
  "unused.mjs": "",
};

const MODULE = { kind: "module", path: "agent.mjs" };

const command = (...argv) => ({ kind: "command", command: argv, guidance: ["AGENTS.md"] });

async function givenRun(agent) {
  const folder = givenFolder({
    ...FILES,
    "assay.yaml": {
      name: "resumed",
      cases: [{ id: "a", tool: "search" }],
      agents: { bot: agent },
      evaluators: [{ name: "right", kind: "assertion", check: "contains", value: "Yes" }],
    },
  });
  mkdirSync(path.join(folder.cwd, "node_modules"), { recursive: true });
  symlinkSync("../packages/shared", path.join(folder.cwd, "node_modules/shared"));
  expect((await folder.assay("run --output out")).code).toBe(0);
  return folder;
}

test.each([
  [
    MODULE,
    [
      "lib/first.mjs",
      "lib/third.js",
      "lib/settings.json",
      "lib/late.mjs",
      "tools/search.mjs",
      "system-prompt.md",
      "packages/shared/inner.js",
      "node_modules/installed/package.json",
    ],
  ],
  [{ kind: "module", path: "typed.ts" }, ["lib/words/index.ts"]],
  [command("sh", "./start.sh"), ["start.sh", "lib/setup.sh", "AGENTS.md"]],
  [command("echo", "Yes", "./main.py"), ["app/__init__.py", "app/util.py"]],
  [command("echo", "Yes", "./lib"), ["lib/third.js"]],
])("a run of %j does not go on after a change to any of %j", async (agent, names) => {
  const { assay, write } = await givenRun(agent);
  for (const name of names) {
    write(name, `${FILES[name]}\n`);
    expect({ name, ...(await assay("run --resume --output out")) }).toMatchObject({
      name,
      code: 2,
      stderr: expect.stringContaining("has changed since the run"),
    });
    write(name, FILES[name]);
  }

  write("unused.mjs", "// Changed");
  expect((await assay("run --resume --output out")).code).toBe(0);
});

test("a run does not go on after a change to what validates it", async () => {
  const { assay, read, write } = await givenRun(command("echo", "Yes"));
  write("assay.yaml", `${read("assay.yaml")}validation: {command: [sh, ./start.sh]}\n`);
  await assay("run --backend-validation preview --output validated");
  expect((await assay("run --resume --output validated")).code).toBe(0);

  write("lib/setup.sh", "exit 1");
  expect(await assay("run --resume --output validated")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("in its validation"),
  });
});
