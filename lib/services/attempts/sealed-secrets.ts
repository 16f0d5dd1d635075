import type { FindHidden } from "@/lib/engine/hidden-secrets";
import { runtime } from "@/lib/platform/runtime";

// The secrets that a reply quoted are encrypted as a connection's are. The connection's own may have changed since.

export function sealHidden(texts: string[] | undefined): string | null {
  return texts ? runtime().secrets.encrypt(JSON.stringify(texts)) : null;
}

export function hiddenIn(sealed: string | null): FindHidden {
  const texts = JSON.parse((sealed && runtime().secrets.decrypt(sealed)) ?? "[]") as string[];
  return (place) => texts[place];
}
