import { clip } from "@/lib/core/values/text";
import { required, type Sample } from "../sample";
import { hasInOrder, isSameName, namesOf, ofEvery, type Check } from "./check";

const namesIn = (sample: Sample) => required(sample, "toolCalls").map(({ name }) => name);

const describeCalls = (names: string[]) => (names.length === 0 ? "no tool" : clip(names.join(", "), 300));

export const toolCalled: Check =
  ({ not, ignoreCase }) =>
  (wanted) => {
    const tools = namesOf(wanted);
    return (_, sample) => {
      const called = namesIn(sample);
      const { holds, fact } = ofEvery(tools, not, (tool) => {
        const isCalled = called.some((name) => isSameName(name, tool, ignoreCase));
        return { holds: isCalled, fact: `It ${isCalled ? "calls" : "does not call"} ${tool}.` };
      });
      return { holds, fact: holds ? fact : `${fact} It calls ${describeCalls(called)}.` };
    };
  };

export const toolOrder: Check =
  ({ ignoreCase }) =>
  (wanted) => {
    const names = namesOf(wanted);
    // Without commas, the names are separated by spaces.
    const order = names[0] === wanted.whole ? names.flatMap((name) => name.split(/\s+/)) : names;
    return (_, sample) => {
      const called = namesIn(sample);
      const isSame = (name: string, tool: string) => isSameName(name, tool, ignoreCase);
      return hasInOrder(called, order, isSame, `It calls ${describeCalls(called)}`);
    };
  };
