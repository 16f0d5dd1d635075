import { z } from "zod";

/** A file's text, or the bytes of one that is not text. */
export type FileContent = string | { base64: string };

export type Files = Record<string, FileContent>;

/** Whether the path stays inside its folder, on any system. */
export function isInnerPath(path: string): boolean {
  return (
    path.length <= 1000 &&
    !/[\\\p{Cc}\p{Cs}]|^[a-z]:/iu.test(path) &&
    path
      .split("/")
      .every((part) => !["", ".", ".."].includes(part) && new TextEncoder().encode(part).length <= 255)
  );
}

export const innerPath = z
  .string()
  .refine(isInnerPath, "Give a path inside the workspace, such as src/app.ts.");

export const workspaceFiles = z.record(
  innerPath,
  z.union([z.string(), z.strictObject({ base64: z.base64() })], "Give the file's text."),
);

export const guidance = z
  .union(
    [z.array(z.string().min(1)), z.record(innerPath, z.string().min(1))],
    "Give a list of files and folders, or each one by its place in the workspace.",
  )
  .optional()
  .describe("Files and folders that every workspace gets, such as AGENTS.md and skills.");
