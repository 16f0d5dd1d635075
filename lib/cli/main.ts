import { Option } from "commander";
import { MAX_REPETITIONS } from "@/lib/core/experiment/attempts";
import {
  addServerOptions,
  DEFAULT_SUITE,
  numberUpTo,
  toolPolicyOption,
  validationOption,
  wholeNumber,
} from "./options";
import { createProgram, runProgram } from "./program";
import { addSuiteCommands } from "./suite-commands";

const DATA_OPTION = ["--data <dir>", "the data folder (default: $ASSAY_DATA, or ~/.assay)"] as const;

// Each command loads its own code, so that none waits for Next.js or Prisma unless it uses them.
const program = createProgram();

program
  .command("init")
  .description("write a small suite that runs and passes with no key")
  .action(async () => (await import("./init")).init());

addSuiteCommands(program);

program
  .command("import")
  .description("make a suite of another tool's configuration")
  .command("promptfoo")
  .description("make a suite of a promptfoo configuration, and list what has no equal")
  .argument("[config]", "its YAML or JSON file", "promptfooconfig.yaml")
  .option("--output <dir>", "where to write assay.yaml and its cases", ".")
  .action(async (config, options) => (await import("./import")).importPromptfoo(config, options));

addServerOptions(program.command("connect"))
  .description("let the console run this suite's local agents")
  .argument("[suite]", "the suite file", DEFAULT_SUITE)
  .option("--name <name>", "what the console calls this runner (default: the suite's and the machine's)")
  .option("--ref <refs...>", "the refs that may be compared with (default: HEAD and the local branches)")
  .addOption(validationOption())
  .action(async (file, options) => (await import("./connect")).connect(file, options));

program
  .command("models")
  .description("list a suite's model aliases, and whether each has its key")
  .argument("[suite]", "the suite file", DEFAULT_SUITE)
  .action(async (file) => (await import("./models")).models(file));

addServerOptions(program.command("upload"))
  .description("send a result folder to the console")
  .argument("<dir>", "the result folder")
  .option("--json", "print {experiments: [{agent, id}]}")
  .action(async (folder, options) => (await import("./upload")).upload(folder, options));

addServerOptions(program.command("push"))
  .description("add a suite's cases, agents and evaluators to the server, or update them there")
  .argument("[suite]", "the suite file", DEFAULT_SUITE)
  .option("--dry-run", "only show what would change")
  .option("--force", "also update what was changed in the console")
  .action(async (file, options) => (await import("./push")).push(file, options));

program
  .command("serve")
  .description("migrate the database, then run the console and a worker")
  .option("--port <port>", "the port to listen on, or 0 for any free one", wholeNumber(0, 65_535), 3000)
  .option("--host <host>", "the address to listen on", "127.0.0.1")
  .option(...DATA_OPTION)
  .action(async (options) => (await import("./serve")).serve(options));

program
  .command("setup")
  .description("create the first admin without a browser")
  .requiredOption("--email <email>", "the admin's email address")
  .requiredOption("--password-stdin", "read the password from standard input")
  .option("--organization <name>", "the organization's name", "Assay")
  .option("--team <name>", "the team's name", "Main")
  .option(...DATA_OPTION)
  .option("--json", "print {orgSlug, teamId, token}")
  .action(async (options) => (await import("./setup")).setup(options));

program
  .command("reset-password")
  .description("set someone's password, and end their sessions")
  .requiredOption("--email <email>", "their email address")
  .requiredOption("--password-stdin", "read the new password from standard input")
  .option(...DATA_OPTION)
  .action(async (options) => (await import("./reset-password")).resetPassword(options));

program
  .command("backup")
  .description("write everything that is stored to a file, also while the server runs")
  .argument("<file>", "the file to make")
  .option("--with-secret", "include the secret, so that the file alone opens the API keys")
  .option(...DATA_OPTION)
  .action(async (file, options) => (await import("./backup")).backup(file, options));

program
  .command("restore")
  .description("fill a new data folder or an empty database from a backup")
  .argument("<file>", "the backup")
  .option(...DATA_OPTION)
  .action(async (file, options) => (await import("./backup")).restore(file, options));

program
  .command("change-secret")
  .description("move the installation to the secret that is now configured")
  .option("--old-secret-stdin", "read the old secret from standard input, and keep the API keys")
  .addOption(
    new Option("--lost", "go without the old secret, and enter the API keys again").conflicts(
      "oldSecretStdin",
    ),
  )
  .option(...DATA_OPTION)
  .action(async (options) => (await import("./change-secret")).changeSecret(options));

program
  .command("cases")
  .description("print the cases as Assay reads them")
  .argument("[file]", "a suite, or a CSV, TSV, XLSX, JSON, JSONL or YAML file", DEFAULT_SUITE)
  .option("--json", "print [{id, input, expected, metadata}]")
  .action(async (file, options) => (await import("./cases")).cases(file, options));

program
  .command("worker")
  .description("run one more worker on the database in DATABASE_URL")
  .option(...DATA_OPTION)
  .action(async (options) => (await import("./worker")).worker(options));

addServerOptions(program.command("ci"))
  .description("start an experiment on the server, wait, compare, and print the link")
  .addOption(new Option("--dataset <name|id>", "the dataset").env("MC_DATASET_ID").makeOptionMandatory())
  .option("--cases <file>", "merge this file into the dataset, and run its cases")
  .option("--slice <name|id>", "run only this slice")
  .addOption(new Option("--agent <name|id>", "the agent under test").env("MC_AGENT_ID").makeOptionMandatory())
  .addOption(new Option("--snapshot <id>", "its snapshot (default: the latest)").env("MC_SNAPSHOT_ID"))
  .addOption(
    new Option("--deployment <id>", "test a published version instead, or `live`").conflicts("snapshot"),
  )
  .addOption(
    new Option("--config <file>", "take a snapshot of this YAML or JSON file instead").conflicts([
      "snapshot",
      "deployment",
    ]),
  )
  .option(
    "--evaluator <name|id...>",
    "each may end in @VERSION, and the first is the primary score (default: the baseline's, at its versions)",
  )
  .addOption(
    new Option(
      "--baseline <id>",
      "the experiment to compare with (default: the pinned one, else the live deployment's)",
    ).env("MC_BASELINE_ID"),
  )
  .option("--name <name>", "the experiment's name")
  .option(
    "--runs <n>",
    "repetitions of each case (default: the baseline's, else 1)",
    wholeNumber(1, MAX_REPETITIONS),
  )
  .option("--concurrency <n>", "calls at once", wholeNumber(1, 256))
  .addOption(toolPolicyOption())
  .option("--min-pass-rate <share>", "the least pass rate on the primary score, from 0 to 1", numberUpTo(1))
  .option("--max-drop <size>", "the largest drop that the interval may leave open", numberUpTo(Infinity))
  .option("--min-coverage <share>", "the share of the cases that must have the primary score", numberUpTo(1))
  .option("--ignore <name...>", "scores that decide nothing")
  .option("--strict", "fail on any regressed, unscored or unmatched case")
  .option("--reuse", "take unchanged attempts and gradings from earlier experiments")
  .option("--stop-early", "stop once the gate is settled")
  .option("--no-fill-baseline", "do not run the baseline's agent on the cases that it lacks")
  .option("--no-publish-gate", "leave the agent's publish gate out of the decision")
  .option("--markdown <file>", "write a summary for the pull request")
  .option("--request-key <key>", "with the same key, a job that is run again finds its experiment")
  .option("--timeout <minutes>", "cancel the experiment after this long", numberUpTo(10_000), 60)
  .action(async (options) => void (process.exitCode = await (await import("./ci")).ci(options)));

await runProgram(program);
