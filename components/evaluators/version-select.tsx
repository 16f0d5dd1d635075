import type { EvaluatorView } from "@/lib/actions/views";
import { ParamSelect } from "../ui/param-select";

export function VersionSelect({ versions, shown }: { versions: EvaluatorView["versions"]; shown: number }) {
  const options = versions.map(({ number }, index) => ({
    id: number,
    name: `Version ${number}${index === 0 ? ", the latest" : ""}`,
  }));
  return (
    <ParamSelect param="version" label="Version" className="w-48" value={String(shown)} options={options} />
  );
}
