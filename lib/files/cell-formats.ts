// A workbook's cell is read by its stored value, except where its format says what that value is.
import { format, getFormatInfo } from "numfmt";

/** The codes of the built-in formats that matter here. A workbook gives only their ids. */
const BUILT_IN = new Map([
  ...["18", "19", "20", "21", "32", "33", "45", "47"].map((id) => [id, "h:mm:ss"] as const),
  ["22", "m/d/yy h:mm"],
  ["46", "[h]:mm:ss"],
]);

const LITERALS = /"[^"]*"|\\.|\[[^\]]*\]/g;

const DAYS_IN_A_YEAR = 366;

const asDuration = (days: number) => format("[hh]:mm:ss", days);

/** Gives a number's text, or undefined where the number is to be read as it is stored. */
export type NumberReader = (value: number) => string | undefined;

export function readerForFormat(id: string, customCode: string | undefined): NumberReader | undefined {
  const code = customCode ?? BUILT_IN.get(id);
  if (code === undefined) return undefined;

  // A time is a count of days with no date, so the workbook's epoch does not matter.
  const { type } = getFormatInfo(code);
  if (type === "time") {
    const isElapsed = /\[(h+|m+|s+)\]/i.test(code);
    return (days) => (isElapsed || days < DAYS_IN_A_YEAR ? asDuration(days) : undefined);
  }
  if (type === "datetime") return (days) => (days >= 0 && days < 1 ? asDuration(days) : undefined);

  // A postcode or a part number, whose leading zeros are only in its format.
  const [digits = ""] = code.replace(LITERALS, "").split(";");
  const isPadded = type !== "error" && /0.*0/.test(digits) && !/[.,%/?E]/i.test(digits);
  return isPadded ? (value) => (Number.isInteger(value) ? format(code, value).trim() : undefined) : undefined;
}
