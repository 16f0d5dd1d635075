import { Copy } from "lucide-react";
import { Button } from "../ui/button";
import { copyText } from "../ui/copy-text";
import { Field } from "../ui/field";
import { Input } from "../ui/inputs";

interface Props {
  label: string;
  hint: string;
  link: string;
  noun?: string;
}

export function OneTimeLink({ label, hint, link, noun = "Link" }: Props) {
  return (
    <div className="flex items-start gap-2">
      <Field label={label} hint={hint} className="flex-1">
        {(control) => (
          <Input
            {...control}
            readOnly
            value={link}
            className="font-mono"
            onFocus={(event) => event.target.select()}
          />
        )}
      </Field>
      <Button className="mt-6.5" icon={<Copy />} onClick={() => copyText(link, `${noun} copied`)}>
        Copy
      </Button>
    </div>
  );
}
