import { asText } from "@/lib/core/json";
import { quote } from "@/lib/core/text";
import { compilePattern } from "../../pattern";
import type { Check } from "./check";

export const regex: Check =
  ({ ignoreCase }) =>
  (wanted) => {
    const source = asText(wanted);
    const pattern = compilePattern(source, ignoreCase);

    return (subject) => {
      const holds = pattern.test(asText(subject));
      return { holds, fact: `It ${holds ? "matches" : "does not match"} ${quote(source)}.` };
    };
  };
