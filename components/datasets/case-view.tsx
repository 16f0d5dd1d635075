import type { RequestOutput } from "@/lib/actions/requests";
import { Disclosure } from "../ui/disclosure";
import { Labelled, Value } from "../ui/value";

export function CaseView({ input, expected, metadata }: RequestOutput<"getAttempt">["case"]) {
  return (
    <>
      {input.map((field) => (
        <Labelled key={field.name} label={`Input · ${field.name}`}>
          <Value {...field} />
        </Labelled>
      ))}
      {expected && (
        <Labelled label="Expected">
          <Value {...expected} />
        </Labelled>
      )}
      {metadata.length > 0 && (
        <Disclosure title="Metadata">
          {metadata.map((field) => (
            <Labelled key={field.name} label={field.name}>
              <Value {...field} />
            </Labelled>
          ))}
        </Disclosure>
      )}
    </>
  );
}
