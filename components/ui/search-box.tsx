import { Search } from "lucide-react";
import { cn } from "./cn";
import { Input } from "./inputs";
import { Spinner } from "./spinner";

interface Props {
  label: string;
  value: string;
  busy?: boolean;
  className?: string;
  onChange(value: string): void;
}

export function SearchBox({ label, value, busy, className, onChange }: Props) {
  return (
    <div className={cn("relative w-full sm:w-64", className)}>
      <span className="pointer-events-none absolute top-2 left-2.5 text-muted">
        {busy ? <Spinner /> : <Search aria-hidden />}
      </span>
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={value}
        onValue={onChange}
        className="pl-8"
      />
    </div>
  );
}
