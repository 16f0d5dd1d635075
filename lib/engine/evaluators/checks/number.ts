import { invalid } from "@/lib/core/errors";
import { asText } from "@/lib/core/values/json";
import { clip, quote } from "@/lib/core/values/text";
import { ExactDecimal } from "../../decimal";
import { numberIn, type WrittenNumber } from "../written-number";
import { ofEveryValue, type Check } from "./check";

function isWithin(found: WrittenNumber, wanted: WrittenNumber, tolerance: number): boolean {
  return (
    found.isPercent === wanted.isPercent &&
    (!found.currency || !wanted.currency || found.currency === wanted.currency) &&
    ExactDecimal.sub(found.digits, wanted.digits).abs().lte(tolerance)
  );
}

const shown = ({ currency, digits, isPercent }: WrittenNumber) => currency + digits + (isPercent ? "%" : "");

export const number: Check =
  ({ tolerance = 0, not }) =>
  ({ items }) => {
    const accepted = items.map((item) => {
      const wanted = numberIn(item);
      if (!wanted) throw invalid(`The value to compare with, ${quote(asText(item))}, is not a number.`);
      return wanted;
    });
    const describe = (numbers: WrittenNumber[]) =>
      (tolerance > 0 ? `within ${tolerance} of ` : "") + clip(numbers.map(shown).join(" or "), 300);

    return (subject) =>
      ofEveryValue(subject, not, (value) => {
        const found = numberIn(value);
        if (!found) return { holds: false, fact: `${quote(asText(value))} is not a number.` };

        const match = accepted.find((wanted) => isWithin(found, wanted, tolerance));
        if (!match) return { holds: false, fact: `It is ${shown(found)}, not ${describe(accepted)}.` };
        return {
          holds: true,
          fact: `It is ${shown(found)}${tolerance > 0 ? `, ${describe([match])}` : ""}.`,
        };
      });
  };
