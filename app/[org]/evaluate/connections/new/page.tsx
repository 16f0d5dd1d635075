import { openConsole, type PageProps } from "@/app/_support/open-console";
import { ConnectionForm } from "@/components/connections/connection-form";
import { PageHeader } from "@/components/ui/page-header";

export default async function NewConnection({ params }: PageProps) {
  const { paths } = await openConsole(params, "connection.manage");
  return (
    <>
      <PageHeader parent={{ label: "Connections", href: paths.list("connections") }} title="New connection" />
      <ConnectionForm />
    </>
  );
}
