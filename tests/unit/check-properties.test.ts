import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CHECK_NAMES } from "@/lib/core/evaluator/checks";
import { escapeSymbols, valueAtPath } from "@/lib/core/values/json-path";
import { gradeCheck, resultOf } from "../support/grade";
import { attempts, CHECKS, configsOf, SPEC, valuesOf } from "../support/random-checks";

const RUNS = { seed: 15, numRuns: 300 };

/** The reasons of an output that has no such part, which fails whichever way round the check is. */
const NOTHING_TO_CHECK = /nothing at|nothing to extract|is not a list|There is no file/;

test("every check has random examples", () => {
  expect(Object.keys(CHECKS).sort()).toEqual(Object.keys(CHECK_NAMES).sort());
});

describe.each(Object.keys(CHECKS))("%s", (check) => {
  const [, item, lists] = CHECKS[check];

  test("is the opposite with `not`, wherever there is something to check", () => {
    const seen = new Set();
    // Of a list that must all hold, none may hold with `not`, so the opposite is item by item.
    const values = lists === "every" ? item : valuesOf(check);
    fc.assert(
      fc.property(configsOf(check), values, attempts, (config, expected, attempt) => {
        const [plain, negated] = [false, true].map((not) =>
          gradeCheck({ ...config, not }, attempt, { expected, spec: SPEC }),
        );
        seen.add(plain.value);
        const isAbsence = check === "exists" && !plain.comment.includes("not JSON");
        const hasNothing = NOTHING_TO_CHECK.test(plain.comment) && !isAbsence;
        expect([plain.value, negated.value].sort()).toEqual([0, hasNothing ? 0 : 1]);
      }),
      RUNS,
    );
    expect(seen).toEqual(new Set([0, 1]));
  });

  if (item)
    test("gives the same for a value written inline and through {{expected}}", () => {
      fc.assert(
        fc.property(
          configsOf(check),
          fc.boolean(),
          valuesOf(check),
          attempts,
          (settings, not, value, attempt) => {
            const config = { ...settings, not };
            const inline = gradeCheck({ ...config, value }, attempt);
            expect(inline.status).toBe("graded");
            for (const template of [undefined, "{{expected}}", " {{ expected }}\n"])
              expect(gradeCheck({ ...config, value: template }, attempt, { expected: value })).toEqual(
                inline,
              );
            const own = { checks: [{ ...config, value }] };
            expect(gradeCheck({ check: "caseChecks" }, attempt, { spec: own }).value).toBe(inline.value);
          },
        ),
        RUNS,
      );
    });

  if (lists === "any" || lists === "every")
    test(`passes a list on ${lists} item, and with \`not\` on none`, () => {
      fc.assert(
        fc.property(
          configsOf(check),
          fc.array(item, { minLength: 1, maxLength: 3 }),
          attempts,
          (config, list, attempt) => {
            fc.pre(check !== "equals" || !attempt.output.startsWith("["));
            const passes = (not) => (value) => resultOf({ ...config, not, value }, attempt) === "pass";
            expect(passes(false)(list)).toBe(list[lists === "any" ? "some" : "every"](passes(false)));
            expect(passes(true)(list)).toBe(list.every(passes(true)));
          },
        ),
        RUNS,
      );
    });
});

test("any key can be named in a path, and any text filtered by", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a1 .[]*$'\"\\=-:,é/?"), minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(text, text, (key, id) => {
      const document = { [key]: [{ id: `${id}x` }, { id, n: 1 }] };
      const [name, value] = [key, id].map(escapeSymbols);
      expect(valueAtPath(document, `${name}[id=${value}].n`)).toBe(1);
      expect(valueAtPath(document, `$[${JSON.stringify(key)}][id="${value}"].n`)).toBe(1);
    }),
    RUNS,
  );
});
