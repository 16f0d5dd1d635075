import { asText } from "@/lib/core/values/json";
import { actsOf, hasRun, type Act } from "../activity";
import { compileMatcher } from "../check-pattern";
import type { Rendered } from "../check-templates";
import { proposalIn } from "../proposal";
import type { Sample } from "../sample";
import { formFor } from "../text-forms";
import { allOf, isSameName, namesOf, ofEvery, textsOf, type Check } from "./check";

type Find<Result> = (item: string, sample: Sample, ignoreCase: boolean | undefined) => Result;

/** A check that must hold for every wanted item or, with `not`, for none. */
function each(verb: string, itemsOf: (wanted: Rendered) => string[], isSo: Find<boolean>): Check {
  return ({ not, ignoreCase }) =>
    (wanted) => {
      const items = itemsOf(wanted);
      return (_, sample) =>
        ofEvery(items, not, (item) => {
          const holds = isSo(item, sample, ignoreCase);
          return { holds, fact: `It ${holds ? "does" : "does not"} ${verb} ${allOf([item])}.` };
        });
    };
}

/** A check that the items first occur in the wanted order. A place of -1 means that an item does not occur. */
function inOrder(verb: string, placeOf: Find<number>): Check {
  return ({ ignoreCase }) =>
    (wanted) => {
      const items = textsOf(wanted);
      return (_, sample) => {
        const places = items.map((item) => placeOf(item, sample, ignoreCase));
        const absent = items.filter((_, index) => places[index] === -1);
        if (absent.length > 0) return { holds: false, fact: `It does not ${verb} ${allOf(absent)}.` };
        const holds = places.every((place, index) => place > (places[index - 1] ?? -1));
        return { holds, fact: `It ${holds ? "does" : "does not"} ${verb} ${allOf(items)} in that order.` };
      };
    };
}

const hasSkill = (acts: Act[], skill: string, ignoreCase: boolean | undefined) =>
  acts.some(({ skills }) => skills.some((used) => isSameName(used, skill, ignoreCase)));

export const skillUsed = each("use the skill", namesOf, (skill, sample, ignoreCase) =>
  hasSkill(actsOf(sample), skill, ignoreCase),
);

export const skillBeforeWrite = each(
  "use, before its first write, the skill",
  namesOf,
  (skill, sample, ignoreCase) => {
    const acts = actsOf(sample);
    const firstWrite = acts.findIndex(({ isWrite }) => isWrite);
    // If files changed and no tool call shows how, any command that the agent ran may have changed them.
    const isUnexplained = firstWrite === -1 && Object.keys(sample.workspace?.changes ?? {}).length > 0;
    const end = isUnexplained
      ? acts.findIndex(({ commands, skills }) => commands.length > 0 && skills.length === 0)
      : firstWrite;
    return hasSkill(acts.slice(0, end === -1 ? undefined : end), skill, ignoreCase);
  },
);

/** Normalizes the agent's messages and the wanted text alike. Case is ignored unless the check says otherwise. */
function inSameForm(wanted: string, { messages = [], output }: Sample, ignoreCase = true) {
  const last = asText(output);
  const form = (text: string) => formFor(wanted)(text, ignoreCase).replace(/[^\S\n]+/g, " ");
  return {
    said: form([...messages.filter((message) => message !== last), last].join("\n")),
    text: form(wanted),
  };
}

const mentionAt: Find<number> = (...given) => {
  const { said, text } = inSameForm(...given);
  return said.indexOf(text);
};

export const mentions = each("mention", textsOf, (...given) => mentionAt(...given) !== -1);

export const mentionsInOrder = inOrder("mention", mentionAt);

function proposalAt(command: string, sample: Sample): number {
  const { said, text } = inSameForm(command, sample);
  return proposalIn(said, text.replace(/\s+/g, " "));
}

export const proposes = each("propose", textsOf, (command, sample) => proposalAt(command, sample) !== -1);

export const proposesInOrder = inOrder("propose", proposalAt);

/** Matches patterns against the commands in the trace, and those that reached a stand-in. */
export const ran: Check = (config) => (wanted) => {
  const matchers = new Map(
    textsOf(wanted).map((source) => [source, compileMatcher(source, config.ignoreCase)]),
  );
  const matches = (source: string, sample: Sample) =>
    hasRun(sample, (command) => Boolean(matchers.get(source)?.(command)));
  return each("run a command that matches", textsOf, matches)(config)(wanted);
};
