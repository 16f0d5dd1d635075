import type { ConnectionKindDescription } from "./kind";

export const http = {
  label: "HTTP app",
  urlHint: "Your app, such as http://127.0.0.1:4000. Agents can call any path below it.",
  servesModels: false,
} satisfies ConnectionKindDescription;
