import { asText } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { compileMatcher } from "../check-pattern";
import { anyOf, type Check } from "./check";

export const regex: Check =
  ({ ignoreCase }) =>
  ({ items }) => {
    const sources = items.map((item) => asText(item));
    const matchers = sources.map((source) => compileMatcher(source, ignoreCase));

    return ({ values }) => {
      const texts = values.map((value) => asText(value));
      const found = sources[matchers.findIndex((matches) => texts.some(matches))];
      return found === undefined
        ? { holds: false, fact: `It does not match ${anyOf(sources)}.` }
        : { holds: true, fact: `It matches ${quote(found)}.` };
    };
  };
