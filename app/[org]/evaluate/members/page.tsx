import { openConsole, type PageProps } from "@/app/_support/open-console";
import { Invitations } from "@/components/people/invitations";
import { WithAside } from "@/components/ui/card";
import { ListFrame } from "@/components/ui/list-frame";
import { loadListParams } from "@/components/ui/list-params";
import { PageHeader } from "@/components/ui/page-header";
import { Table, Td, Th, Tr } from "@/components/ui/table";
import { listMembers } from "@/lib/services/people/list-members";

export default async function Members({ params, searchParams }: PageProps) {
  const { read } = await openConsole(params);
  const { rows, total, ...invitations } = await read(listMembers, await loadListParams(searchParams));

  return (
    <>
      <PageHeader title="Members" description="Who is in this team, and what each may do." />
      <WithAside aside={<Invitations {...invitations} />}>
        <ListFrame noun="members" total={total} filter={false}>
          <Table label="Members" className="min-w-0">
            <thead>
              <tr>
                <Th>Name</Th>
                <Th>Email</Th>
                <Th className="w-28">Role</Th>
              </tr>
            </thead>
            <tbody>
              {rows.map(({ id, name, email, role }) => (
                <Tr key={id}>
                  <Td className="font-medium">{name}</Td>
                  <Td className="text-muted">{email}</Td>
                  <Td className="text-muted capitalize">{role}</Td>
                </Tr>
              ))}
            </tbody>
          </Table>
        </ListFrame>
      </WithAside>
    </>
  );
}
