import { LoaderCircle } from "lucide-react";

export function Spinner() {
  return <LoaderCircle className="animate-spin" aria-hidden />;
}

export function Loading({ label = "Loading…" }: { label?: string }) {
  return (
    <p role="status" className="flex items-center justify-center gap-2 p-10 text-muted">
      <Spinner /> {label}
    </p>
  );
}
