import { invalid } from "@/lib/core/errors";
import { formatNumber, formatUsd } from "@/lib/core/values/format";
import { asText } from "@/lib/core/values/json";
import { plural, quote } from "@/lib/core/values/text";
import { required } from "../sample";
import { numberIn } from "../written-number";
import type { Check } from "./check";

function atMost(part: "latency" | "tokens" | "cost", format: (figure: number) => string): Check {
  return () =>
    ({ whole, items: [first = null, ...others] }) => {
      const given = numberIn(first);
      const isInOtherUnit = given?.isPercent || !["", "$"].includes(given?.currency ?? "");
      const limit = others.length > 0 || isInOtherUnit ? NaN : Number(given?.digits);
      if (!(limit >= 0)) throw invalid(`The limit, ${quote(asText(whole))}, is not a number of 0 or more.`);

      return (_, sample) => {
        const figure = required(sample, part);
        // The tolerance keeps rounding from pushing a sum of prices that equals the limit over it.
        const holds = figure <= limit * (1 + 1e-9);
        return { holds, fact: `It took ${format(figure)}, ${holds ? "within" : "over"} ${format(limit)}.` };
      };
    };
}

export const latency = atMost("latency", (ms) => `${formatNumber(ms)} ms`);
export const tokens = atMost("tokens", (count) => plural(count, "token"));
export const cost = atMost("cost", formatUsd);
