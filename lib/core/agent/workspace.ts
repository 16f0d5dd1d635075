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
