// Enough of the shell's grammar to tell its commands apart. Nothing is expanded.

const HEREDOC = /^([^\n]*?(?<!<)<<-? *(['"\\]?)(\w+)\b[^\n]*)([^]*?)(?:(\n\t*\3$)|(?![^]))/gm;

const SHELL = /(?:^|[\s|;&(/])(?:(?:ba|z|da|k|s)?sh|source)(?=[\s<]|$)/;

/** A shell that is given its script as one word. */
const NESTED =
  /^(?:(?:\S*\/)?(?:ba|z|da|k)?sh(?: +-[\w-]+)* +(?:-\w*c|<<<) *|eval +)((?:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[\w./-])+)(?: +\d?>\S+)*$/s;

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;

const SUBSTITUTION = /\$\([^()]*\)|`[^`]*`/g;

const SEPARATOR = /&&|\|\||\$\(|(?<![<>])&(?!>)|[;|\n()`]/g;

/** Words after which another command begins. */
const LEAD_IN =
  /^(?:if|then|elif|else|while|until|do|time|sudo|exec|eval|env|nohup|nice|timeout|xargs|npx|[!{$]|\w+=.*|-.*|[\d.]+[smhd]?)$/;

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

/** Without a shell around the whole of it, as Codex gives. Of a here-document, only what is run stays. */
export function scriptOf(line: string): string {
  const word = NESTED.exec(line.trim())?.[1];
  return (word ? withoutQuotes(word) : line).replace(
    HEREDOC,
    (whole, start: string, quote: string, _, body: string, end?: string) => {
      if (!end) return whole;
      const run = SHELL.test(start) ? [body] : quote ? [] : (body.match(SUBSTITUTION) ?? []);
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

/** Where the command may begin. The word after an option may be its value, or else the program. */
function startsIn(unquoted: string): { all: number[]; program: number } {
  const words = [...unquoted.matchAll(/\S+/g)];
  const leadsIn = (at: number) => LEAD_IN.test(words[at]?.[0] ?? "");
  const first = words.findIndex((_, at) => !leadsIn(at));
  const last = words.findIndex((_, at) => !leadsIn(at) && !words[at - 1]?.[0].startsWith("-"));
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

    const nested = depth < DEEPEST ? forms.find((form) => NESTED.test(form)) : undefined;
    return [
      { text: from(program), unquoted: plain.slice(start + program, end), forms },
      ...(nested ? commandsIn(scriptOf(nested), depth + 1) : []),
    ];
  });
}
