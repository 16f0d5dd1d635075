import { ChevronDown, ChevronUp } from "lucide-react";
import { Button } from "./button";

interface Props {
  noun: string;
  /** The shortcuts to name in the buttons' tooltips. */
  keys?: [previous: string, next: string];
  canStep?(by: 1 | -1): boolean;
  onStep(by: 1 | -1): unknown;
}

const STEPS = [
  { by: -1, word: "Previous", Icon: ChevronUp },
  { by: 1, word: "Next", Icon: ChevronDown },
] as const;

/** Previous and next buttons for a sheet that shows one row of a list. */
export function Stepper({ noun, keys, canStep = () => true, onStep }: Props) {
  return STEPS.map(({ by, word, Icon }, index) => (
    <Button
      key={by}
      variant="ghost"
      aria-label={`${word} ${noun}`}
      title={keys && `${word} ${noun} (${keys[index]})`}
      icon={<Icon />}
      disabled={!canStep(by)}
      onClick={() => onStep(by)}
    />
  ));
}
