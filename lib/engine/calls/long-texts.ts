// On its way out, a request is written as JSON up to three times. A long text is held back, so that it is written once.
import { randomBytes } from "node:crypto";
import type { LanguageModelV3Prompt } from "@ai-sdk/provider";

const SHORTEST = 2000;

/** Random, so that no other text can hold a mark. */
const EDGE = randomBytes(16).toString("hex");

const MARK = new RegExp(`${EDGE}-(\\d+)-`, "g");

/** Gives the prompt with a mark for each long text of the user's, and the function that fills those in a JSON body. */
export function holdBackLongTexts(whole: LanguageModelV3Prompt) {
  const texts: string[] = [];
  const marked = (text: string) =>
    text.trim().length < SHORTEST ? text : `${EDGE}-${texts.push(text) - 1}-`;
  const prompt = whole.map((message) =>
    message.role === "user"
      ? {
          ...message,
          content: message.content.map((part) =>
            part.type === "text" ? { ...part, text: marked(part.text) } : part,
          ),
        }
      : message,
  );

  const fill = (body: string) => body.replace(MARK, (_, index) => JSON.stringify(texts[index]).slice(1, -1));
  return { prompt, fill };
}
