/** Removes what PostgreSQL's text type cannot hold: NUL, and half a surrogate pair. */
export function storable(text: string): string {
  return text.replaceAll("\0", "␀").toWellFormed();
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).toWellFormed()}…`;
}

export function preview(text: string): string {
  return storable(clip(text, 400));
}

export function quote(text: string): string {
  return `“${clip(text, 80)}”`;
}

/** Quotes any text as one word of a POSIX shell script. */
export function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

let listFormat: Intl.ListFormat | undefined;

export function listOf(items: readonly string[]): string {
  // Checks call this for every output, mostly with one item. The formatter is slow to use, and far slower to make.
  return items.length < 2 ? items.join("") : (listFormat ??= new Intl.ListFormat("en-GB")).format(items);
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

const NUMBER = /^-?\d+(\.\d+)?$/;

const natural = new Intl.Collator("en", { numeric: true });

/** Numbers first and in numeric order, then the rest as people would sort them, with q2 before q10. */
export function compareIds(a: string, b: string): number {
  const [first, second] = [a, b].map((id) => (NUMBER.test(id) ? Number(id) : Infinity)) as [number, number];
  return (first === second ? 0 : first - second) || natural.compare(a, b) || (a < b ? -1 : Number(a > b));
}

/** Normalizes a column's name, so that case, spaces, hyphens and underscores do not matter. */
export function columnKey(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
