import { own } from "../values/json";

const TYPES: Record<string, string> = {
  png: "image/png",
  jpg: "image/jpeg",
  jpeg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
  svg: "image/svg+xml",
  mp4: "video/mp4",
  webm: "video/webm",
};

/** Anything but a picture or a video is served as plain text, above all HTML. */
export function mediaTypeOf(path: string): string {
  return own(TYPES, path.slice(path.lastIndexOf(".") + 1).toLowerCase()) ?? "text/plain; charset=utf-8";
}
