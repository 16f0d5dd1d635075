import { AuthFrame } from "@/components/people/auth-frame";
import { ButtonLink } from "@/components/ui/button";

export default function NotFound() {
  return (
    <AuthFrame title="Nothing here" lead="The address may be wrong, or belong to a team that you are not in.">
      <ButtonLink href="/">Go to the console</ButtonLink>
    </AuthFrame>
  );
}
