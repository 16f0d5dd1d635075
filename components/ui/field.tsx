import { useId, type ReactNode } from "react";
import { cn } from "./cn";

export interface FieldLook {
  label: string;
  hint?: ReactNode;
  optional?: boolean;
  className?: string;
}

interface ControlProps {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

export function Field({
  label,
  hint,
  optional,
  error,
  className,
  children,
}: FieldLook & { error?: string; children: (props: ControlProps) => ReactNode }) {
  const id = useId();
  return (
    <div className={cn("grid min-w-0 grid-cols-1 content-start gap-1.5", className)}>
      <div className="flex items-baseline gap-1.5">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-xs text-muted">optional</span>}
      </div>
      {children({ id, "aria-invalid": !!error, "aria-describedby": `${id}-note` })}
      <div
        id={`${id}-note`}
        aria-live="polite"
        className={cn("text-xs wrap-anywhere empty:hidden", error ? "text-bad" : "text-muted")}
      >
        {error ?? hint}
      </div>
    </div>
  );
}
