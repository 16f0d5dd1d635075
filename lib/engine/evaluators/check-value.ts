// What a check looks for: its `value`, written inline or taken from the case.
import { forField, invalid } from "@/lib/core/errors";
import { describeCheck, type CheckName } from "@/lib/core/evaluator/checks";
import type { AssertionConfig } from "@/lib/core/evaluator/kinds/assertion";
import { asText, isJsonObject, type Json } from "@/lib/core/values/json";
import { quote } from "@/lib/core/values/text";
import { isBlank } from "@/lib/files/table";
import { isTemplate } from "../template";
import { blankError, compileCheckTemplate, renderedAs, type Rendered } from "./check-templates";
import type { Sample } from "./sample";

const CLASS_BODY = /^\^?[\w .]*?(?:0-9|a-z|A-Z|a-f|A-F|1-9)[\w .-]*$/;

/** Null if nothing is left to look for. Only `equals` accepts a blank, and only `equals` and `order` accept JSON. */
function usable(check: CheckName, { whole, items }: Rendered): Rendered | null {
  if (check === "equals") return { whole, items };

  const structure = items.find((item) => Array.isArray(item) || isJsonObject(item));
  if (structure && check !== "order")
    throw invalid(
      `It cannot look for ${quote(asText(structure))}. Give a text or a list of texts, such as {{expected.text}} or {{expected | map: "name"}}.`,
    );
  const filled = items.filter((item) => !isBlank(item));
  return filled.length > 0 ? { whole, items: filled } : null;
}

/** The value itself where it is the same for every case, or else a function that gives it. */
export function compileWanted({
  check,
  value = "{{expected}}",
}: AssertionConfig): Rendered | ((sample: Sample) => Rendered) {
  const kind = describeCheck(check).items ?? "token";
  if (kind === "pattern" && Array.isArray(value) && value.length === 1 && CLASS_BODY.test(String(value[0])))
    throw invalid(`YAML reads [${value[0]}] as a list. Put the pattern in quotes.`, "value");

  const given = renderedAs(value, kind);
  const template = given.items.find(isTemplate) ?? (isTemplate(value) ? value : undefined);

  if (template === undefined) {
    const wanted = forField("value", () => usable(check, given));
    if (!wanted) throw invalid("Enter what to look for.", "value");
    return wanted;
  }

  const compile = (item: Json): ((sample: Sample) => Rendered) =>
    isTemplate(item)
      ? forField("value", () => compileCheckTemplate(item, kind))
      : () => ({ whole: item, items: [item] });
  const renderers = given.items.map(compile);
  const isList = given.items[0] !== value;

  return (sample) => {
    const parts = renderers.map((render) => render(sample));
    const items = isList ? parts.flatMap((part) => part.items) : (parts[0]?.items ?? []);
    const wanted = usable(check, { whole: isList ? items : (parts[0]?.whole ?? null), items });
    if (!wanted) throw blankError(template);
    return wanted;
  };
}
