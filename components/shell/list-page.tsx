import type { ReactNode } from "react";
import { EmptyState } from "../ui/empty-state";
import { ListFrame } from "../ui/list-frame";
import { PageHeader } from "../ui/page-header";
import { CreateLink } from "./create-link";
import { sectionOf, type FormSection } from "./sections";

interface Props {
  section: FormSection;
  description: string;
  total: number;
  /** What to do while the team has none. */
  advice: string;
  tools?: ReactNode;
  /** One of `tools` is filtering the list, so an empty list does not mean that the team has none. */
  isFiltered?: boolean;
  children: ReactNode;
}

export function ListPage({ section, description, total, advice, tools, isFiltered, children }: Props) {
  const { label, Icon } = sectionOf(section);
  const empty = (
    <EmptyState icon={<Icon />} title={`No ${section} yet`} action={<CreateLink section={section} />}>
      {advice}
    </EmptyState>
  );

  return (
    <>
      <PageHeader title={label} description={description}>
        <CreateLink section={section} variant="primary" />
      </PageHeader>
      <ListFrame noun={section} total={total} tools={tools} empty={!isFiltered && empty}>
        {children}
      </ListFrame>
    </>
  );
}
