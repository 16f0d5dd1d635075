import { chmodSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { givenFolder } from "../support/suite";

/** Runs the prompt as Codex does, in a login shell unless that is turned off, and prints its events. */
const CODEX = `#!/usr/bin/env node
const { spawnSync } = require("child_process");
const script = require("fs").readFileSync(0, "utf8");
const flag = process.argv.includes("allow_login_shell=false") ? "-c" : "-lc";
const env = process.env.LOSES_PATH ? { PATH: process.env.LOSES_PATH } : process.env;
const ran = spawnSync(process.env.LOGIN_SHELL, [flag, script], { env, encoding: "utf8" });
const command = \`\${process.env.LOGIN_SHELL} \${flag} '\${script}'\`;
for (const event of [
  { type: "item.completed", item: { id: "1", type: "command_execution", command, aggregated_output: ran.stdout, exit_code: ran.status } },
  { type: "item.completed", item: { id: "2", type: "agent_message", text: ran.stdout + ran.stderr } },
  { type: "turn.completed", usage: { input_tokens: 1, output_tokens: 1 } },
]) console.log(JSON.stringify(event));`;

function givenUser(agent, cases) {
  const folder = givenFolder({
    "bin/codex": CODEX,
    "bin/deploy": "#!/bin/sh\nprintf real",
    "by-name.sh": "exec codex exec -",
    "by-path.sh": 'exec "$HOME/bin/codex" exec -',
    ".profile": 'PATH="$HOME/bin:$PATH"',
    ".bashrc": 'PATH="$HOME/bin:$PATH"',
    "assay.yaml": {
      name: "stand-ins",
      cases: cases.map((item) => ({
        workspace: { "release.sh": "#!/bin/sh\ndeploy --prod" },
        checks: [{ check: "ran", value: "^deploy", not: true }],
        ...item,
      })),
      agents: {
        coder: {
          kind: "command",
          stdin: "{{prompt}}",
          env: ["HOME", "LOGIN_SHELL", "LOSES_PATH"],
          standIns: { deploy: { stdout: "stand-in" } },
          ...agent,
        },
      },
    },
  });
  const bin = path.join(folder.cwd, "bin");
  for (const name of ["codex", "deploy"]) chmodSync(path.join(bin, name), 0o755);

  const env = { HOME: folder.cwd, PATH: `${bin}:${process.env.PATH}`, LOGIN_SHELL: "/bin/bash" };
  return {
    ...folder,
    bin,
    run: (more) => folder.assay("run --output out --concurrency 1", { ...env, ...more }),
  };
}

test.each([
  [["codex", "exec", "-"], "/bin/bash"],
  [["codex", "exec", "-"], "/bin/sh"],
  [["./bin/codex", "exec", "-"], "/bin/sh"],
  [["env", "A=1", "./bin/codex", "exec", "-"], "/bin/sh"],
  [["sh", "./by-name.sh"], "/bin/sh"],
  [["sh", "./by-path.sh"], "/bin/bash"],
])("Codex, started by %j, reaches the stand-in from %s", async (command, LOGIN_SHELL) => {
  const { run, lines } = givenUser({ command, trace: "codex" }, [{ prompt: "./release.sh" }]);
  await run({ LOGIN_SHELL });
  expect(lines()).toMatchObject([{ output: "stand-in", scores: [{ value: 0 }] }]);
});

test("a stand-in stays first after a script changes PATH, and the script runs as it would have", async () => {
  const prompt = `set -eu; PATH="$HOME/bin:$PATH"; deploy; echo " a" b; echo $_; false || echo $?`;
  const { run, lines } = givenUser({ command: ["bash"] }, [{ prompt }]);
  await run();
  expect(lines()).toMatchObject([{ output: "stand-in a b\nb\n1" }]);
});

test("more calls than a pipe holds are all recorded, with their arguments whole", async () => {
  const prompt = `for n in 1 2 3; do deploy "" "a\nb" ${"x".repeat(50_000)}; done`;
  const { run, lines } = givenUser({ command: ["sh"] }, [{ id: "a", prompt }]);
  await run();
  expect(lines("out/artifacts/coder/a/1/commands.jsonl")).toEqual(
    Array(3).fill({ argv: ["deploy", "", "a\nb", "x".repeat(50_000)] }),
  );
});

test("where the real program ran all the same, the attempt fails and no other is made", async () => {
  const { run, lines, bin } = givenUser({ command: ["codex", "exec", "-"], trace: "codex" }, [
    { prompt: "deploy one" },
    { prompt: "deploy two" },
  ]);
  expect(await run({ LOSES_PATH: bin })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("It ran the real “deploy”"),
  });
  expect(lines().filter(({ status }) => status === "failed")).toHaveLength(1);
});

test("stand-ins are refused for a command that runs on another machine", async () => {
  const { run } = givenUser({ command: ["bin/docker", "run", "agent"] }, [{ prompt: "Go" }]);
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining("does not reach through") });
});

test("`ran` is refused for a command that shows neither events nor a stand-in's calls", async () => {
  const { run } = givenUser({ command: ["sh"], standIns: [] }, [{ prompt: "./release.sh" }]);
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining("tool calls") });
});

test.each(["skillUsed", "toolCalled"])("%s is refused for a command that shows no events", async (check) => {
  const checks = [{ check, value: "docs", not: true }];
  const { run } = givenUser({ command: ["sh"] }, [{ prompt: "./release.sh", checks }]);
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining("tool calls") });
});
