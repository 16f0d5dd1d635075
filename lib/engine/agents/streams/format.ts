import type { Failure } from "@/lib/core/experiment/attempts";
import { type Json } from "@/lib/core/values/json";
import type { Usage } from "../../calls/charge";

/** What the events of a stream have said so far. */
export interface Streamed {
  text: string;
  reasoning: string;
  refusal: string;
  /** Calls and their results, in the forms that `toolCallsIn` reads. */
  toolItems: Json[];
  /** One for each answer of the model, since an app that uses tools streams several. */
  usages: Usage[];
  /** The finish reason of the last answer. */
  finishReason?: string;
  isWhole: boolean;
  failure?: Failure;
}

export interface StreamFormat {
  /** Whether this event identifies the format, since no other format has one like it. */
  recognizes(event: Json): boolean;
  read(events: Json[], streamed: Streamed): void;
}
