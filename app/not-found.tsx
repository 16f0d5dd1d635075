import { Entrance } from "@/components/people/entrance";
import { ButtonLink } from "@/components/ui/button";

export default function NotFound() {
  return (
    <Entrance title="Nothing here" lead="The address may be wrong, or belong to a team that you are not in.">
      <ButtonLink href="/">Go to the console</ButtonLink>
    </Entrance>
  );
}
