import { z } from "zod";
import { parseInput } from "@/lib/core/errors";
import { ARTICLES, type Article } from "./articles";

const HAND_OVER = "I could not find that in our help centre, so I have passed your question to a colleague.";

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]+/g) ?? [];

const best = (score: (article: Article) => number) =>
  ARTICLES.map((article) => ({ article, score: score(article) })).reduce((a, b) =>
    b.score > a.score ? b : a,
  );

/** Version 1 takes the article that shares the most words with the question, however common they are. */
function byKeywords(question: string): Article | undefined {
  const asked = new Set(wordsOf(question));
  const { article, score } = best(
    ({ title, text }) => new Set(wordsOf(`${title} ${text}`).filter((word) => asked.has(word))).size,
  );
  return score > 0 ? article : undefined;
}

const FILLER = new Set(
  wordsOf(
    "a an and are at be can do does for from have how i if in is it me my of on or s the to what when will with you your",
  ),
);

const SYNONYMS = new Map(
  Object.entries({
    delivery: "shipping postage ship",
    cost: "much fee charge price",
    time: "long soon fast",
    track: "where package",
    refund: "money reimbursed",
    warranty: "guarantee broke broken cracked",
    payment: "pay visa finance",
    size: "tall big small",
    assembly: "assemble build together",
    password: "login log locked",
    opening: "close closed sunday",
  }).flatMap(([term, others]) => wordsOf(others).map((word) => [word, term] as const)),
);

function termsOf(text: string): Set<string> {
  const words = wordsOf(text).filter((word) => !FILLER.has(word));
  return new Set(words.map((word) => (SYNONYMS.get(word) ?? word).replace(/(?<=...)(l?ing|l?ed|s)$/, "")));
}

/** Version 2 knows synonyms and word endings, trusts rare words and titles most, and hands over when unsure. */
function byMeaning(question: string): Article | undefined {
  const rarity = (term: string) =>
    1 / ARTICLES.filter(({ title, text }) => termsOf(`${title} ${text}`).has(term)).length;
  const asked = [...termsOf(question)];

  const { article, score } = best(({ title, text }) => {
    const [inTitle, inText] = [termsOf(title), termsOf(text)];
    const weights = asked.map((term) =>
      inTitle.has(term) ? 2 * rarity(term) : inText.has(term) ? rarity(term) : 0,
    );
    return weights.reduce((total, weight) => total + weight, 0);
  });
  return score >= 1 ? article : undefined;
}

const request = z.object({ version: z.enum(["v1", "v2"]), question: z.string("Send a question.").max(2000) });

/** The sample's help-desk bot. It reads nothing of any team's, so it needs no sign-in. */
export function askSampleBot(input: unknown): { answer: string; sources: string[] } {
  const { version, question } = parseInput(request, input);
  const article = { v1: byKeywords, v2: byMeaning }[version](question);
  return { answer: article?.text ?? HAND_OVER, sources: article ? [article.title] : [] };
}
