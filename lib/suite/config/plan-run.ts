import type { RecordedType } from "@/lib/core/agent/kinds/recorded";
import type { Case } from "@/lib/core/case/cases";
import { specField } from "@/lib/core/case/spec";
import { columnsOf } from "@/lib/core/dataset/columns";
import { AppError, forField, invalid } from "@/lib/core/errors";
import { traitsOf } from "@/lib/core/evaluator/schema";
import { MAX_REPETITIONS } from "@/lib/core/experiment/attempts";
import type { GateCheck } from "@/lib/core/gate/check";
import type { Purpose } from "@/lib/core/spend/spend";
import { sum } from "@/lib/core/stats/moments";
import type { RunSeries } from "@/lib/core/suite/upload";
import { asText } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { checkRun, planPlayback } from "@/lib/engine/plan";
import { isTemplate, MissingFieldError } from "@/lib/engine/template";
import { receiversUntil } from "../spans/receivers";
import { checkProgram, compileArgv } from "../workspace/program";
import type { SuiteContext } from "../workspace/workspace";
import { createArms, type ArmChoice, type RunContext, type SuiteArm } from "./arms";
import { checkConnectionNames, suiteEndpoints } from "./endpoints";
import { suggest, type Path } from "./explain";
import { createGraders, seriesOfGrader, type SuiteGrader } from "./graders";
import { pairedArms } from "./paired-arms";
import { checkedCases } from "./read-cases";
import { at, type Suite } from "./read-suite";

export interface RunPlan {
  suite: Suite;
  cases: Case[];
  /** All the suite's cases, whether or not this run has picked them. */
  allCaseIds: string[];
  arms: (SuiteArm & { repetitions: number; series: RunSeries[] })[];
  graders: SuiteGrader[];
  notes: string[];
  /** For a comparison: a check for each agent that had to be left out. */
  untested: GateCheck[];
}

export interface RunChoice extends ArmChoice {
  caseIds: string[];
  runs?: number;
  backendValidation?: "off" | "preview";
  transport?: "direct" | "proxy";
}

function selectCases(cases: Case[], ids: string[]): Case[] {
  const known = cases.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined)
    throw invalid(`The suite has no case ${quote(unknown)}. ${suggest(unknown, known)}`);
  return ids.length === 0 ? cases : cases.filter(({ id }) => ids.includes(id));
}

/** The setting whose template has this variable, so that its own line is named. */
function placeOfVariable(config: object | undefined, variable: string): Path {
  return (
    Object.entries(config ?? {})
      .find(([, value]) => isTemplate(asText(value)) && asText(value).includes(variable))
      ?.slice(0, 1) ?? []
  );
}

interface Setting extends Pick<RunContext, "interrupt" | "ended" | "ownFiles" | "resumed"> {
  url?: string;
  /** The arms of the result folder that the run is compared with. */
  baseline?: RunContext["resumed"];
}

async function validationOf(
  suite: Suite,
  { backendValidation }: RunChoice,
  cases: Case[],
): Promise<SuiteContext["validation"]> {
  const settings = suite.validation;
  if (backendValidation !== "preview") return undefined;
  if (!settings) throw invalid(`--backend-validation preview needs a validation command in ${suite.file}.`);

  await at(suite, ["validation"], () => {
    checkProgram(suite, settings.command);
    const argvOf = compileArgv(suite, settings.command);
    for (const { input, metadata } of cases) forField("command", () => argvOf({ ...input, metadata }));
  });
  return { suite, settings };
}

/** A recorded agent has as many repetitions as its file, unless `runs` says. */
async function playbackOf(suite: Suite, { name, key, recorded }: SuiteArm, cases: Case[], runs?: number) {
  if (!recorded) return undefined;
  const countOutputs = (repetitions: number) =>
    sum(
      Array.from(
        { length: repetitions },
        (_, index) => cases.filter(({ id }) => recorded.find(id, index + 1)).length,
      ),
    );

  const wanted = runs ?? Math.min(MAX_REPETITIONS, recorded.repetitions);
  const playback = await planPlayback(name, { ...recorded, countOutputs }, cases.length, wanted);
  if (playback) return playback;
  throw suite.fault(["agents", key, "file"], "No id in this file is the id of a case.");
}

/** Checks the whole suite, and tries every agent and evaluator on every case, without calling anything. */
export async function planRun(
  suite: Suite,
  choice: RunChoice,
  { url, baseline, ...setting }: Setting,
): Promise<RunPlan> {
  const proxyEndpoints = choice.transport === "proxy" ? (await import("./proxy")).proxyEndpoints : undefined;
  if (!proxyEndpoints) await checkConnectionNames(suite);
  const endpointsOf = async (of: Suite, purpose: Purpose = "generation") =>
    proxyEndpoints?.(of, url, purpose) ?? suiteEndpoints(of);
  const { cases: all, fault } = await checkedCases(suite);
  const cases = selectCases(all, choice.caseIds);
  const findEndpoint = await endpointsOf(suite);
  const validation = await validationOf(suite, choice, cases);
  const graders = await createGraders(
    suite,
    all,
    proxyEndpoints ? await endpointsOf(suite, "grading") : findEndpoint,
    !!validation,
    (setting.resumed ?? baseline ?? []).flatMap(({ series }) => series),
  );
  const context = { ...setting, suite, validation, endpointsOf, receiverAt: receiversUntil(setting.ended) };
  const { arms: made, untested } = choice.base
    ? await pairedArms(suite, choice, findEndpoint, context)
    : { arms: await createArms(suite, choice, findEndpoint, context), untested: [] };

  const unjudged = graders.some(({ config }) => traitsOf(config).criteria)
    ? undefined
    : cases.find((item) => specField(item, "checklist")?.length && !specField(item, "skipJudge"));
  if (unjudged) throw fault(unjudged, "It has a checklist, and the suite has no judge to go through it.");

  const columns = new Set<string>();
  for (const item of cases) for (const column of columnsOf(item)) columns.add(column);
  const selection = { caseCount: cases.length, columns: [...columns], batches: () => [cases] };
  const refuse = (place: Path, config: object | undefined, message: string, error?: AppError) => {
    const variable = error instanceof MissingFieldError ? error.variable : undefined;
    const known = selection.columns
      .map((column) => column.replace(/^input\./, ""))
      .filter((field) => !field.startsWith("spec."));
    const hint =
      variable && !known.includes(variable) && variable !== "expected" ? ` ${suggest(variable, known)}` : "";
    return suite.fault([...place, ...(variable ? placeOfVariable(config, variable) : [])], message + hint);
  };

  const { notes } = await checkRun(
    { arms: made, graders, cases: selection, isPartial: cases.length < all.length },
    {
      cannotRun: ({ key }, reason, cause) =>
        refuse(["agents", key], suite.agents[key], `It cannot run: ${reason}`, cause),
      cannotGradeCase: ({ name }, item, { message }) => fault(item, `${name} cannot grade it. ${message}`),
      cannotGrade: ({ index, config }, reason, cause) => refuse(["evaluators", index], config, reason, cause),
    },
  );

  const arms: RunPlan["arms"] = [];
  for (const arm of made) {
    const playback = await playbackOf(suite, arm, cases, choice.runs);
    notes.push(...(playback?.notes ?? []));
    const given = (arm.recorded?.columns ?? []).map(({ name, type, direction }) => ({
      name,
      type: type as RecordedType,
      direction,
    }));
    const series = [...graders.map(seriesOfGrader), ...given];
    arms.push({ ...arm, repetitions: playback?.repetitions ?? choice.runs ?? 1, series });
  }
  return { suite, cases, allCaseIds: all.map(({ id }) => id), arms, graders, notes, untested };
}
