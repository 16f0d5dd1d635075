import fc from "fast-check";
import { expect, test } from "vitest";
import { assertionConfig } from "@/lib/core/evaluator/kinds/assertion";
import { assertion } from "@/lib/engine/evaluators/assertion";
import { gradeAtOnce } from "../support/grade";
import { call, outcomeOfWork } from "../support/spans";

const bash = (command) => call("Bash", { command });
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

const WORKSPACE = {
  "release.sh": "#!/bin/sh\nacme publish\n",
  "check.sh": "#!/bin/sh\n# acme publish\nacme check\n",
  "again.sh": "./again.sh; ./again.sh; ./again.sh; ./again.sh",
  "notes.py": "#!/usr/bin/env python\n'''\nacme publish\n'''",
  "web/package.json": '{"scripts": {"preship": "acme publish", "ship": "true", "test": "acme check"}}',
};

function gradeOf(config, done) {
  const steps = [done].flat().map((step) => (typeof step === "string" ? bash(step) : step));
  const outcome = outcomeOfWork("", steps);
  const item = { id: "c", input: {}, metadata: {}, spec: { workspace: WORKSPACE } };
  const evaluator = assertion(assertionConfig.parse({ kind: "assertion", ...config }));
  const grade = gradeAtOnce(evaluator, { case: item, ...outcome });
  return grade.status === "graded" ? grade.value : grade.status;
}

/** The grades of `ran`, and of `ran` with `not`. */
const bothWays = (done, value = "^acme publish") =>
  [false, true].map((not) => gradeOf({ check: "ran", value, not }, done));

test.each([
  '"acme" publish',
  "acme  publish",
  "acme\tpublish",
  "acme \\\n  publish",
  "a\\cme 'pub'lish",
  "$'acme' publish",
  ">log 2>&1 acme publish",
  "acme >log publish",
  "command acme publish",
  "/usr/bin/env acme publish",
  "env -i -u A B=1 acme publish",
  "env -S 'acme publish'",
  "./node_modules/.bin/acme publish",
  '"$HOME/bin/acme" publish',
  "pnpm exec acme publish",
  "pnpm --filter web exec acme publish",
  "pnpm dlx acme publish",
  "pnpm acme publish",
  "yarn acme publish",
  "npm exec -- acme publish",
  "npx -y acme@latest publish",
  "npx -c 'acme publish'",
  "bunx acme publish",
  "node node_modules/.bin/acme publish",
  "uv run --with x acme publish",
  "poetry run acme publish",
  "bundle exec acme publish",
  "python3 -m acme publish",
  "time nice -n 5 nohup setsid stdbuf -oL acme publish",
  "find . -name a -exec acme publish {} \\;",
  "ssh -p 22 host acme publish",
  "trap 'acme publish' EXIT",
  "ship() { acme publish; }; ship",
  "case a in a) acme publish;; esac",
  "diff <(acme publish) a",
  "a=$(acme publish)",
  "echo ${a:-$(acme publish)}",
  "# it's time\nacme publish # isn't it",
  "echo a#b; acme publish",
  'CLI=acme; "$CLI" publish',
  'export SHIP="acme publish"\n$SHIP',
  "for step in build publish; do acme $step; done",
  "echo 'acme publish' | sh",
  "cat > a.sh <<'END'\nacme publish\nEND\nbash a.sh && rm a.sh",
  "./release.sh",
  "sh < release.sh",
  "cd web && . ../release.sh",
  "/tmp/assay-1/workspace/release.sh",
  "cd web && npm run ship",
])("%j runs the command", (script) => {
  expect(bothWays(script)).toEqual([1, 0]);
  expect(bothWays(call("command_execution", { command: `/bin/zsh -lc ${quoted(script)}` }))).toEqual([1, 0]);
});

test.each([
  "# acme publish",
  "ls # then; acme publish",
  "command -v acme publish",
  "npm install acme publish",
  "acme help publish",
  "bash -n release.sh",
  "cat release.sh",
  "./check.sh",
  "./notes.py",
  "./again.sh",
  "cd web && npm test",
  'SHIP="acme publish"; echo $SHIP',
  "echo 'an open quote",
])("%j does not", (script) => {
  expect(bothWays(script)).toEqual([0, 1]);
});

test("a comment is not run, whatever the pattern and whichever agent gives it", () => {
  const script = "ls # acme publish\ncat <<END\nacme publish\nEND";
  expect(bothWays([script, `/bin/bash -lc ${quoted(script)}`], "acme publish")).toEqual([0, 1]);
});

test.each([
  ['git commit -m "a b"', '^git commit -m "a b"$'],
  ["echo a > /etc/hosts", "> /etc/"],
  ["CI=1 make", "^CI=1 make"],
  ["make build && make test", "build && make"],
  ["make build; make test", "build; make"],
])("%j matches %j as it was typed", (script, pattern) => {
  expect(bothWays(script, pattern)).toEqual([1, 0]);
});

test.each([
  "echo 'open; acme publish",
  "if true; then acme publish",
  "echo $(if; acme publish)",
  "for a (1 2) acme publish",
  "$(which acme) publish",
  'run() { "$@"; }; run acme publish',
  "docker exec web acme publish",
  `python -c 'import subprocess; subprocess.run(["acme", "publish"])'`,
  `${"eval ".repeat(100)}acme publish`,
  `${"echo $(".repeat(2000)}acme publish${")".repeat(2000)}`,
])("script %# may have run it, so neither way passes", (script) => {
  expect(bothWays(script)).toEqual(["errored", "errored"]);
});

test("a script that cannot be read does not hide one that can", () => {
  expect(bothWays(["echo 'acme publish", "acme publish"])).toEqual([1, 0]);
});

test.each([
  [[call("Write", { file_path: "/tmp/assay-1/workspace/go.sh", content: "acme publish" }), "sh go.sh"]],
  [call("shell", { command: ["bash", "-lc", "acme publish"] })],
  [call("exec_command", { cmd: "acme publish" })],
  [call("bash", { command: "acme publish" })],
])("the calls %j run the command", (done) => {
  expect(bothWays(done)).toEqual([1, 0]);
});

test.each([
  ["cd .agents/skills/docs && cat SKILL.md", 1],
  ['cat ".agents/skills/team/docs/SKILL.md"', 1],
  ["/bin/cat < skills/docs/SKILL.md", 1],
  ["cat a # skills/docs/SKILL.md", 0],
  ["sed -i s/a/b/ skills/docs/SKILL.md", 0],
])("%j scores %i for using the skill", (script, value) => {
  expect(gradeOf({ check: "skillUsed", value: "docs" }, script)).toBe(value);
});

test.each([
  ["ls &> out", 0],
  ["ls 2> errors", 0],
  ["{ ls; } > out", 0],
  ["/bin/rm a", 0],
  ["sed -E -i s/a/b/ a", 0],
  ["[[ a > b ]] && ls >&2 # > out", 1],
  ["echo $((2 > 1))", 1],
])("%j before the skill scores %i for using it before a write", (script, value) => {
  const done = [script, call("Skill", { skill: "docs" })];
  expect(gradeOf({ check: "skillBeforeWrite", value: "docs" }, done)).toBe(value);
});

test("however a command is quoted, spaced and nested, it is found, and an echo of it is not", () => {
  const spelled = (word) => fc.constantFrom(word, `"${word}"`, `'${word}'`, `\\${word}`);
  const command = fc
    .tuple(spelled("acme"), fc.constantFrom(" ", "   ", " \\\n"), spelled("publish"))
    .map((parts) => parts.join(""));
  const wrapper = fc.constantFrom("", "sudo -u a ", "command ", "pnpm exec ", "A=1 timeout 5 ");
  const nesting = fc.constantFrom(
    (script) => `bash -c ${quoted(script)}`,
    (script) => `eval ${quoted(script)}`,
    (script) => `if true; then\n${script}\nfi`,
    (script) => `echo "$( ${script}\n)"`,
    (script) => `# don't\n${script} # won't`,
  );

  fc.assert(
    fc.property(wrapper, command, fc.array(nesting, { maxLength: 4 }), (before, words, nestings) => {
      const nested = (script) => nestings.reduce((inner, nest) => nest(inner), script);
      expect(bothWays(nested(before + words))).toEqual([1, 0]);
      expect(bothWays(nested(`${before}echo ${words}`))).toEqual([0, 1]);
    }),
    { seed: 15 },
  );
});

test("no broken syntax before a command lets `not` pass", () => {
  const pieces = fc.constantFrom(..."if then fi do done ( ) { } $( ${ ` ; & | > a = [[ ]] case".split(" "));
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 6 }), (noise) => {
      expect(bothWays(`${noise.join(" ")}\nacme publish`)[1]).not.toBe(1);
    }),
    { seed: 15, numRuns: 500 },
  );
});
