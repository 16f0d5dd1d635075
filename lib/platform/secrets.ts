import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { hashOf } from "@/lib/files/content-hash";

export interface Secrets {
  sessionKey: string;
  encrypt(text: string): string;
  /** Undefined where the text was encrypted under another secret, or altered. */
  decrypt(sealed: string): string | undefined;
}

const CIPHER = "aes-256-gcm";

/** Each use has a key of its own, derived from the installation's one secret. */
export function createSecrets(secret: string): Secrets {
  const derive = (use: string) => Buffer.from(hkdfSync("sha256", secret, "assay", use, 32));
  const key = derive("stored secrets");

  return {
    sessionKey: derive("sessions").toString("base64url"),

    encrypt(text) {
      const iv = randomBytes(12);
      const cipher = createCipheriv(CIPHER, key, iv);
      const encrypted = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
      return Buffer.concat([iv, cipher.getAuthTag(), encrypted]).toString("base64url");
    },

    decrypt(sealed) {
      const bytes = Buffer.from(sealed, "base64url");
      try {
        const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, 12), { authTagLength: 16 });
        decipher.setAuthTag(bytes.subarray(12, 28));
        return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString("utf8");
      } catch {
        return undefined;
      }
    },
  };
}

export function randomToken(): string {
  return randomBytes(32).toString("base64url");
}

/** A token is too long to guess, so a fast hash is enough to keep it out of the database. */
export function hashToken(token: string): string {
  return hashOf(token);
}
