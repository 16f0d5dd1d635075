import { Copy } from "lucide-react";
import { Button } from "../ui/button";
import { copyText } from "../ui/copy-text";
import { LabelledInput } from "../ui/labelled";

interface Props {
  label: string;
  hint: string;
  link: string;
  noun?: string;
}

export function OneTimeLink({ label, hint, link, noun = "Link" }: Props) {
  return (
    <div className="flex items-start gap-2">
      <LabelledInput
        label={label}
        hint={hint}
        className="flex-1"
        mono
        readOnly
        value={link}
        onFocus={(event) => event.target.select()}
      />
      <Button className="mt-6.5" icon={<Copy />} onClick={() => copyText(link, `${noun} copied`)}>
        Copy
      </Button>
    </div>
  );
}
