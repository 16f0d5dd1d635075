import { z } from "zod";
import { id } from "../values/schemas";
import { MAX_HIGHLIGHT_TEXT, MAX_THEME_NAME, MOST_HIGHLIGHTS } from "./highlight";
import { MAX_LABEL_TEXT } from "./label";

const writing = z.string().max(MAX_LABEL_TEXT, "Use at most 100,000 characters.");

const passage = z
  .strictObject({
    part: z.string().min(1).max(300),
    start: z.int().min(0),
    end: z.int().min(1),
    quote: z.string().max(2 * MAX_HIGHLIGHT_TEXT),
  })
  .refine(({ start, end }) => start < end, "A passage must end after it starts.");

export const highlights = z
  .array(
    z.strictObject({
      passage: passage.optional(),
      side: z.enum(["A", "B"]).optional(),
      theme: z.string().max(MAX_THEME_NAME).default(""),
      note: z.string().max(MAX_HIGHLIGHT_TEXT).default(""),
    }),
  )
  .max(MOST_HIGHLIGHTS, `A label has at most ${MOST_HIGHLIGHTS} highlights.`);

export const labelContent = z.strictObject({
  values: z
    .record(id, z.union([z.boolean(), z.number(), writing, z.array(z.string().max(100)).max(30)]))
    .default({}),
  cannotJudge: z.boolean().default(false),
  note: writing.default(""),
  corrected: writing.default(""),
  highlights: highlights.optional(),
});

/** Milliseconds since 1970, by the browser's clock. */
export const editedAt = z
  .int()
  .min(0)
  .max(2 ** 45);
