import { Plus, X } from "lucide-react";
import { Button } from "./button";

export function RemoveButton({ label, onClick }: { label: string; onClick(): void }) {
  return (
    <Button
      variant="ghost"
      className="mt-6.5"
      aria-label={`Remove ${label}`}
      icon={<X />}
      onClick={onClick}
    />
  );
}

export function AddButton({ onClick, children }: { onClick(): void; children: string }) {
  return (
    <Button className="justify-self-start" icon={<Plus />} onClick={onClick}>
      {children}
    </Button>
  );
}
