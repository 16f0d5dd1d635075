import type { FindHidden } from "@/lib/engine/restorable-secrets";
import { runtime } from "@/lib/platform/runtime";

// Encrypts the secrets that a reply quoted. They are stored with it, since the connection's may change.

export function sealHidden(texts: string[] | undefined): string | null {
  return texts ? runtime().secrets.encrypt(JSON.stringify(texts)) : null;
}

export function unsealHidden(sealed: string | null): FindHidden {
  const texts = JSON.parse((sealed && runtime().secrets.decrypt(sealed)) ?? "[]") as string[];
  return (place) => texts[place];
}
