import { sum } from "@/lib/core/stats/moments";
import { ARTICLES, type Article } from "./articles";

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]+/g) ?? [];

const best = (score: (article: Article) => number) =>
  ARTICLES.map((article) => ({ article, score: score(article) })).reduce((a, b) =>
    b.score > a.score ? b : a,
  );

/** Version 1 takes the article that shares the most words with the question, however common they are. */
export function byKeywords(question: string): Article | undefined {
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

const TERMS = new Map(
  ARTICLES.map((article) => [article, { inTitle: termsOf(article.title), inText: termsOf(article.text) }]),
);

const rarity = (term: string) =>
  1 / [...TERMS.values()].filter(({ inTitle, inText }) => inTitle.has(term) || inText.has(term)).length;

/** Version 2 knows synonyms and word endings, trusts rare words and titles most, and hands over when unsure. */
export function byMeaning(question: string): Article | undefined {
  const asked = [...termsOf(question)];

  const { article, score } = best((article) => {
    const { inTitle, inText } = TERMS.get(article) ?? {};
    const weights = asked.map((term) =>
      inTitle?.has(term) ? 2 * rarity(term) : inText?.has(term) ? rarity(term) : 0,
    );
    return sum(weights);
  });
  return score >= 1 ? article : undefined;
}
