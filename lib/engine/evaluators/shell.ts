// Enough of the shell's grammar to tell its commands apart. Nothing is expanded.

const HEREDOC = /^([^\n]*?(?<!<)<<-? *(['"\\]?)([A-Za-z_]\w*)\b[^\n]*)([^]*?)(?:(\n\t*\3$)|(?![^]))/gm;

const SHELL = String.raw`(?:\S*/)?(?:ba|z|da|k)?sh(?: +(?:-\w*o +\w+|-[\w-]+))*`;

/** A command that runs what it reads. */
const READS_SCRIPT = new RegExp(
  String.raw`^(?:(?:${SHELL}|(?:source|\.) /dev/stdin|ssh \S+) *(?:\d?[<>]|$)|${SHELL} -s\b)`,
);

/** A shell that is given its script as one word. */
const NESTED = new RegExp(
  String.raw`^(?:${SHELL} +(?:-\w*c +|<<< *)|eval +)((?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\s\\'";&|<>()\x60])+)`,
  "s",
);

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;

const SUBSTITUTION = /(?<!\\)(?:\$\([^()]*\)|`[^`]*`)/g;

const SEPARATOR = /&&|\|\||\$\(|(?<![<>])&(?!>)|[;|\n()`]/g;

/** Words after which another command begins. */
const LEAD_IN =
  /^(?:if|then|elif|else|while|until|do|time|sudo|exec|eval|env|nohup|nice|timeout|xargs|npx|[!{$]|\w+=.*|-.*|[\d.]+[smhd]?)$/;

/** Of those programs' options, the ones whose value is not a number. */
const TAKES_VALUE = /^(?:-[ugIsCd]|--(?:user|group|signal|chdir|package))$/;

/** Keeps the cost in step with the script's length. */
const MOST_FORMS = 20;
const DEEPEST = 5;

export interface Command {
  /** From the program that does the work. */
  text: string;
  unquoted: string;
  /** Also from each word that leads up to it, such as `sudo`. */
  forms: string[];
}

function withoutQuotes(word: string): string {
  return word.replace(QUOTED, (quoted) => {
    if (quoted.startsWith("\\")) return quoted.slice(1);
    return quoted.startsWith("'") ? quoted.slice(1, -1) : quoted.slice(1, -1).replace(/\\(["\\$`])/g, "$1");
  });
}

/** Whether the here-document that this line begins goes to a shell, directly or down a pipe. */
function feedsShell(line: string): boolean {
  const commands = commandsIn(line, DEEPEST);
  const from = commands.findIndex(({ unquoted }) => unquoted.includes("<<"));
  return commands.slice(from).some(({ forms }) => forms.some((form) => READS_SCRIPT.test(form)));
}

/** Without a shell around the whole of it, as Codex gives. Of a here-document, only what is run stays. */
export function scriptOf(line: string): string {
  const [nested, word = ""] = NESTED.exec(line.trim()) ?? [];
  return (nested === line.trim() ? withoutQuotes(word) : line).replace(
    HEREDOC,
    (whole, start: string, quote: string, _, body: string, end?: string) => {
      if (!end) return whole;
      const run = feedsShell(start) ? [body] : quote ? [] : (body.match(SUBSTITUTION) ?? []);
      return [start, ...run].join("\n");
    },
  );
}

/** The same length, with letters in place of all that is quoted. A substitution within double quotes still runs. */
function blanked(script: string): string {
  return script.replace(QUOTED, (quoted) =>
    quoted.replace(
      quoted.startsWith('"') ? /\\[^]|(\$\([^()]*\)|`[^`]*`)|[^]/g : /()[^]/g,
      (found, kept?: string) => kept || "x".repeat(found.length),
    ),
  );
}

/** Where the command may begin. What looks like an option's value may be the program. */
function startsIn(unquoted: string): { all: number[]; program: number } {
  const words = [...unquoted.matchAll(/\S+/g)];
  const leadsIn = (at: number) => LEAD_IN.test(words[at]?.[0] ?? "");
  const first = words.findIndex((_, at) => !leadsIn(at));
  const last = words.findIndex((_, at) => !leadsIn(at) && !TAKES_VALUE.test(words[at - 1]?.[0] ?? ""));
  const all = (last === -1 ? words : words.slice(0, last + 1)).map(({ index }) => index);
  return { all: [...all.slice(0, 1), ...all.slice(1).slice(-MOST_FORMS)], program: words[first]?.index ?? 0 };
}

export function commandsIn(script: string, depth = 0): Command[] {
  const plain = blanked(script);
  const cuts = [...plain.matchAll(SEPARATOR)];
  return [0, ...cuts.map(({ index, 0: separator }) => index + separator.length)].flatMap((start, at) => {
    const end = cuts[at]?.index ?? plain.length;
    const { all, program } = startsIn(plain.slice(start, end));
    const from = (offset: number) => script.slice(start + offset, end).trim();
    const forms = all.map(from);
    if (forms.length === 0) return [];

    const nested = depth < DEEPEST && forms.map((form) => NESTED.exec(form)?.[0]).find(Boolean);
    return [
      { text: from(program), unquoted: plain.slice(start + program, end), forms },
      ...(nested ? commandsIn(scriptOf(nested), depth + 1) : []),
    ];
  });
}
