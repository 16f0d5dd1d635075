import { ROLES } from "@/lib/core/people/permissions";
import { capitalized } from "@/lib/core/values/text";

export const ROLE_OPTIONS = Object.keys(ROLES).map((id) => ({
  id,
  name: capitalized(id),
}));
