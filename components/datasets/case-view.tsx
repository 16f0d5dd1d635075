import type { RequestOutput } from "@/lib/actions/requests";
import { Disclosure } from "../ui/disclosure";
import { LabelledValue } from "../ui/value";

export function CaseView({ input, expected, metadata }: RequestOutput<"getAttempt">["case"]) {
  return (
    <>
      {input.map((field) => (
        <LabelledValue key={field.name} label={`Input · ${field.name}`} {...field} />
      ))}
      {expected && <LabelledValue label="Expected" {...expected} />}
      {metadata.length > 0 && (
        <Disclosure title="Metadata">
          {metadata.map((field) => (
            <LabelledValue key={field.name} label={field.name} {...field} />
          ))}
        </Disclosure>
      )}
    </>
  );
}
