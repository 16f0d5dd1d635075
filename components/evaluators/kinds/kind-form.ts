import type { ReactNode } from "react";
import type { ConnectionChoice } from "@/lib/actions/views";

/** A kind's part of the evaluator's form. All kinds' values lie under `config`, so those of one name are shared. */
export interface KindForm<Config, Values = Partial<Config>> {
  /** Under its name, where the kind is chosen. */
  hint: string;
  /** Beside the form: how it works, in a few points, or a panel of its own. */
  help: string[] | ReactNode;
  Fields(props: { connections: ConnectionChoice[]; isNew: boolean }): ReactNode;
  /** What is filled in on changing to it. */
  reset?: Partial<Values>;
  /** The values that are not simply those of what is saved. For a blank form, nothing is saved. */
  toValues(saved: Partial<Config>, connections: ConnectionChoice[]): Values;
  toConfig(values: Values): object;
}
