import { quote } from "@/lib/core/values/text";
import type { HttpReply } from "./problem";

const BYTE_ORDER_MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be", efbb: "utf-8" };

/** The text of an expanded body. With a `fault`, it is only what could be made of it. */
export function decodeReply(bytes: Buffer, headers: HttpReply["headers"]): { text: string; fault?: string } {
  // The header is still there only if the body could not be expanded.
  const encoding = String(headers["content-encoding"] ?? "");
  if (/gzip|br|deflate|zstd|compress/i.test(encoding) && bytes.length > 0)
    return { text: "", fault: `a reply in the encoding ${quote(encoding)}, which cannot be expanded` };

  const declared = /;\s*charset\s*=\s*"?([^\s";,]+)/i.exec(String(headers["content-type"]))?.[1];
  const charset = BYTE_ORDER_MARKS[bytes.toString("hex", 0, 2)] ?? declared ?? "utf-8";
  try {
    const decoder = new TextDecoder(charset, { fatal: true });
    // Unless it is streaming, Node.js 20 reads windows-1252 as ISO-8859-1, which has no € or curly quotes.
    return { text: decoder.decode(bytes, { stream: decoder.encoding === "windows-1252" }) };
  } catch {
    return { text: bytes.toString(), fault: `a reply that cannot be read as text in ${quote(charset)}` };
  }
}
