import type { ReactNode } from "react";
import type { ConnectionChoice } from "@/lib/actions/views";

export interface Choices {
  connections: ConnectionChoice[];
  /** The input fields of the dataset that is previewed. */
  fields: string[];
}

/** A kind's part of the agent's form. All kinds' values lie under `config`, so those of one name are shared. */
export interface KindForm<Config, Values = Partial<Config>> {
  /** Under its name, where the kind is chosen. */
  hint: string;
  /** Beside the form, for a kind that has no request to preview. */
  help?: ReactNode;
  Fields(choices: Choices): ReactNode;
  /** The values that are not simply those of what is saved. For a blank form, nothing is saved. */
  toValues?(saved: Partial<Config>, choices: Choices): Values;
  toConfig(values: Values): object;
}
