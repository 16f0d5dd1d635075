import { Plus, X } from "lucide-react";
import { Button } from "./button";

/** It lines up with the controls of a row of labelled fields. */
export function RemoveButton({ label, ...props }: { label: string; onClick(): void }) {
  return <Button variant="ghost" className="mt-6.5" aria-label={`Remove ${label}`} icon={<X />} {...props} />;
}

export function AddButton({ onClick, children }: { onClick(): void; children: string }) {
  return (
    <Button className="justify-self-start" icon={<Plus />} onClick={onClick}>
      {children}
    </Button>
  );
}
