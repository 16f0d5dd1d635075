import { z } from "zod";
import { agentKind } from "./kind";

/** An agent of a suite, whose results were uploaded. What it gives is known only from those. */
export const local = agentKind({
  label: "From a suite",
  schema: z.strictObject({ kind: z.literal("local"), settings: z.record(z.string(), z.json()) }),
  suiteSchema: null,
  traits: ({ settings }) => ({ gives: "unknown", needsUsersMachine: true, suiteSettings: settings }),
});
