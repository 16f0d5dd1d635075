import type { RecordedType } from "@/lib/core/agent/kinds/recorded";
import type { Case } from "@/lib/core/case/cases";
import { specField } from "@/lib/core/case/spec";
import { columnsOf } from "@/lib/core/dataset/columns";
import { AppError, forField, invalid } from "@/lib/core/errors";
import { runsOwnChecks, traitsOf } from "@/lib/core/evaluator/schema";
import { MAX_REPETITIONS } from "@/lib/core/experiment/attempts";
import type { Purpose } from "@/lib/core/spend/spend";
import type { RunSeries } from "@/lib/core/suite/upload";
import { asText, own } from "@/lib/core/values/json";
import { plural, quote } from "@/lib/core/values/text";
import { tryAgent, tryEvaluator, type DryRun } from "@/lib/engine/readiness";
import { addToSurvey, describeFaults, emptySurvey, graderNotes, whyCannotGrade } from "@/lib/engine/survey";
import { MissingFieldError } from "@/lib/engine/template";
import { checkProgram, compileArgv } from "../workspace/program";
import type { Surroundings } from "../workspace/workspace";
import { createArms, type ArmChoice, type ArmMaker, type RunContext, type SuiteArm } from "./arms";
import { checkConnectionNames, suiteEndpoints } from "./endpoints";
import { suggest, type Path } from "./explain";
import { createGraders, seriesOfGrader, type SuiteGrader } from "./graders";
import { checkedCases } from "./read-cases";
import { at, type Suite } from "./read-suite";

/** What a run does. */
export interface RunPlan {
  suite: Suite;
  cases: Case[];
  /** Of the suite, whether or not this run has picked them. */
  allCaseIds: string[];
  arms: (SuiteArm & { repetitions: number; series: RunSeries[] })[];
  graders: SuiteGrader[];
  notes: string[];
}

export interface RunChoice extends ArmChoice {
  caseIds: string[];
  runs?: number;
  backendValidation?: "off" | "preview";
  transport?: "direct" | "proxy";
}

const isSpecKey = (name: string) => name === "checklist" || name === "expectedWorkspace";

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
      .find(([, value]) => /\{[{%]/.test(asText(value)) && asText(value).includes(variable))
      ?.slice(0, 1) ?? []
  );
}

interface Setting extends Pick<RunContext, "interrupt" | "ownFiles"> {
  makeArms?: ArmMaker;
  url?: string;
}

async function validationOf(
  suite: Suite,
  { backendValidation }: RunChoice,
  cases: Case[],
): Promise<Surroundings["validation"]> {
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

/** Checks the whole suite, and tries every agent and evaluator on every case, without calling anything. */
export async function planRun(
  suite: Suite,
  choice: RunChoice,
  { makeArms = createArms, url, ...setting }: Setting,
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
  );
  const made = await makeArms(suite, choice, findEndpoint, { ...setting, suite, validation, endpointsOf });

  const unjudged = graders.some(({ config }) => traitsOf(config).criteria)
    ? undefined
    : cases.find((item) => specField(item, "checklist")?.length && !specField(item, "skipJudge"));
  if (unjudged) throw fault(unjudged, "It has a checklist, and the suite has no judge to go through it.");

  const columns = new Set<string>();
  for (const item of cases) for (const column of columnsOf(item)) columns.add(column);
  const surveyed = { caseCount: cases.length, columns: [...columns] };
  const surveyOf = (tryOn: (item: Case) => DryRun) => {
    const survey = emptySurvey();
    for (const item of cases) addToSurvey(survey, item, tryOn(item));
    return survey;
  };
  const refuse = (place: Path, config: object | undefined, message: string, error?: AppError) => {
    const variable = error instanceof MissingFieldError ? error.variable : undefined;
    const known = surveyed.columns
      .map((column) => column.replace(/^input\./, ""))
      .filter((field) => !field.startsWith("spec."));
    const hint =
      variable && !known.includes(variable) && variable !== "expected" ? ` ${suggest(variable, known)}` : "";
    return suite.fault([...place, ...(variable ? placeOfVariable(config, variable) : [])], message + hint);
  };

  const notes: string[] = [];
  for (const { key, agent, recorded } of made) {
    const { faults } = surveyOf((item) => tryAgent(agent, item));
    if (faults)
      throw refuse(
        ["agents", key],
        suite.agents[key],
        `It cannot run: ${describeFaults(faults, surveyed)}`,
        faults.first,
      );
    if (recorded && !cases.some(({ id }) => recorded.find(id, 1)))
      throw suite.fault(["agents", key, "file"], "No id in this file is the id of a case.");
  }
  for (const [index, { name, evaluator, config }] of graders.entries()) {
    const isOwnChecks = runsOwnChecks(config);
    const survey = surveyOf((item) => {
      const result = tryEvaluator(evaluator, item);
      if (!(result instanceof AppError)) return result;
      if (!(result instanceof MissingFieldError))
        throw fault(item, `${name} cannot grade it. ${result.message}`);
      // Having no checks or checklist of its own is nothing to tell of.
      return isOwnChecks || (isSpecKey(result.variable) && all.some(({ spec }) => own(spec, result.variable)))
        ? []
        : result;
    });

    // Some of the cases may well have nothing for this evaluator.
    if (survey.examples.size === 0 && cases.length < all.length) continue;
    const [obstacle] = made.flatMap(
      (arm) => whyCannotGrade({ name, evaluator, survey }, surveyed, arm) ?? [],
    );
    if (obstacle) throw refuse(["evaluators", index], config, obstacle, survey.faults?.first);
    notes.push(...graderNotes({ name, evaluator, survey }, surveyed));
  }

  const arms = made.map((arm) => {
    const wanted = choice.runs ?? 1;
    // Playing one output back twice would pass for more evidence.
    const repetitions = arm.recorded
      ? Math.min(choice.runs ?? MAX_REPETITIONS, arm.recorded.repetitions)
      : wanted;
    if (repetitions < wanted) notes.push(`${arm.name}'s file has only ${plural(repetitions, "repetition")}.`);
    const given =
      arm.recorded?.columns.map(({ name, type, direction }) => ({
        name,
        type: type as RecordedType,
        direction,
      })) ?? [];
    return {
      ...arm,
      repetitions,
      series: [...graders.map(seriesOfGrader), ...given],
    };
  });
  return { suite, cases, allCaseIds: all.map(({ id }) => id), arms, graders, notes };
}
