import { ROLES } from "@/lib/core/people/permissions";

export function RoleOptions() {
  return Object.keys(ROLES).map((name) => (
    <option key={name} value={name}>
      {name.charAt(0).toUpperCase() + name.slice(1)}
    </option>
  ));
}
