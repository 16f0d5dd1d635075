"use client";

import { Plus } from "lucide-react";
import { ButtonLink } from "../ui/button";
import { FORMS, type FormSection } from "./sections";
import { useCan, usePaths } from "./viewer";

/** Opens a section's form, for a viewer who may use it. */
export function CreateLink({ section, variant }: { section: FormSection; variant?: "primary" }) {
  const { label, needs } = FORMS[section];
  const href = usePaths().create(section);
  if (!useCan(needs)) return null;
  return (
    <ButtonLink variant={variant} icon={<Plus />} href={href}>
      {label}
    </ButtonLink>
  );
}
