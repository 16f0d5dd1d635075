import type { Json, JsonObject } from "../values/json";

export interface Case {
  id: string;
  input: JsonObject;
  /** Absent where the case expects nothing. `null`, `false`, `0` and the empty text are all expectations. */
  expected?: Json;
  metadata: JsonObject;
  spec: JsonObject;
}
