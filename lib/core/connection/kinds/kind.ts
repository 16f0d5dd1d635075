import type { ReasoningEffort } from "../model";

/** What one kind of connection is, and can do. */
export interface ConnectionKindDescription {
  label: string;
  /** The default, if it has one. */
  baseUrl?: string;
  urlHint: string;
  /** A provider does, and is called through its SDK. Anything else is an app, which is sent plain requests. */
  servesModels: boolean;
  servesEmbeddings?: boolean;
  reasoningEfforts?: readonly ReasoningEffort[];
  /** What it calls a model, if not "Model". */
  modelLabel?: string;
  /** Where its key usually is. With these, every suite has a connection that is named after the kind. */
  keyVariables?: string[];
}
