import { ChevronDown, ChevronUp } from "lucide-react";
import { Button } from "./button";

interface Props {
  noun: string;
  current: string;
  among: string[];
  onStep(id: string): void;
}

/** Previous and next buttons for a sheet that shows one row of a list. */
export function Stepper({ noun, current, among, onStep }: Props) {
  const index = among.indexOf(current);
  if (index === -1) return null;

  const steps = [
    { label: `Previous ${noun}`, icon: <ChevronUp />, target: among[index - 1] },
    { label: `Next ${noun}`, icon: <ChevronDown />, target: among[index + 1] },
  ];
  return steps.map(({ label, icon, target }) => (
    <Button
      key={label}
      variant="ghost"
      aria-label={label}
      icon={icon}
      disabled={target === undefined}
      onClick={() => target !== undefined && onStep(target)}
    />
  ));
}
