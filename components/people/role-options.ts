import { ROLES } from "@/lib/core/people/permissions";

export const ROLE_OPTIONS = Object.keys(ROLES).map((id) => ({
  id,
  name: id.charAt(0).toUpperCase() + id.slice(1),
}));
