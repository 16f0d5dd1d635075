import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Permission } from "@/lib/core/people/permissions";
import { ButtonLink } from "../ui/button";
import { EmptyState } from "../ui/empty-state";
import { ListFrame } from "../ui/list-frame";
import { PageHeader } from "../ui/page-header";
import { Allowed } from "./viewer";

interface Props {
  title: string;
  description: string;
  total: number;
  create: { label: string; href: string; needs: Permission };
  empty: { icon: ReactNode; advice: string };
  tools?: ReactNode;
  /** One of `tools` is filtering the list, so an empty list does not mean that the team has none. */
  isFiltered?: boolean;
  children: ReactNode;
}

export function ListPage({ title, description, total, create, empty, tools, isFiltered, children }: Props) {
  const noun = title.toLowerCase();
  const button = (variant: "primary" | "secondary") => (
    <Allowed to={create.needs}>
      <ButtonLink variant={variant} icon={<Plus />} href={create.href}>
        {create.label}
      </ButtonLink>
    </Allowed>
  );

  return (
    <>
      <PageHeader title={title} description={description}>
        {button("primary")}
      </PageHeader>
      <ListFrame
        noun={noun}
        total={total}
        tools={tools}
        empty={
          !isFiltered && (
            <EmptyState icon={empty.icon} title={`No ${noun} yet`} action={button("secondary")}>
              {empty.advice}
            </EmptyState>
          )
        }
      >
        {children}
      </ListFrame>
    </>
  );
}
