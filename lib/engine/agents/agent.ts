import type { Message } from "@/lib/core/conversation";
import type { JsonObject } from "@/lib/core/json";
import type { PreparedCall } from "../calls/call";
import type { Endpoint } from "../calls/endpoint";

/** One turn of a conversation, with all that was said before it. */
export interface Turn {
  text: string;
  history: Message[];
  /** The same for every turn of one attempt. */
  conversationId: string;
}

export interface CalledAgent {
  endpoint: Endpoint;
  /** Throws an `AppError` where the input does not fit the agent's templates. */
  prepare(input: JsonObject, turn?: Turn): PreparedCall;
}

/** A recorded agent has no endpoint: its attempts come with their outputs. */
export type Agent = CalledAgent | { endpoint: null };
