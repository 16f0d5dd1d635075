import { asText } from "@/lib/core/json";
import { quote } from "@/lib/core/text";
import { comparable, type Check } from "./check";

export const contains: Check =
  ({ ignoreCase }) =>
  (wanted) =>
  (subject) => {
    const text = asText(wanted).trim();
    const holds = comparable(asText(subject), ignoreCase).includes(comparable(text, ignoreCase));
    return { holds, fact: `It ${holds ? "contains" : "does not contain"} ${quote(text)}.` };
  };
