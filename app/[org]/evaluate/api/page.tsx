import { Braces, KeyRound } from "lucide-react";
import { openApiDocument } from "@/app/_api/openapi";
import { openConsole, type PageProps } from "@/app/_support/open-console";
import { OperationItem, type DocumentedOperation } from "@/components/api/operation-item";
import type { Schemas } from "@/components/api/schema-fields";
import { ButtonLink } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { ListFrame } from "@/components/ui/list-frame";
import { loadListParams } from "@/components/ui/list-params";
import { PageHeader } from "@/components/ui/page-header";
import { API_ROOT } from "@/lib/core/web/api";

export default async function ApiReference({ params, searchParams }: PageProps) {
  const { viewer, paths } = await openConsole(params, "token.manage");
  const { search } = await loadListParams(searchParams);
  const { paths: routes = {}, components, tags = [] } = openApiDocument();

  const operations = Object.entries(routes)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]): DocumentedOperation => ({
        ...operation,
        method,
        path,
      })),
    )
    .filter(({ method, path, summary }) =>
      `${method} ${path} ${summary}`.toLowerCase().includes(search.trim().toLowerCase()),
    );

  return (
    <>
      <PageHeader
        title="API"
        description="Send a token as a bearer. Bodies are strict JSON of at most 64 KiB."
      >
        <ButtonLink target="_blank" icon={<Braces />} href={`${API_ROOT}/openapi.json`}>
          OpenAPI 3.1
        </ButtonLink>
        <ButtonLink variant="primary" icon={<KeyRound />} href={paths.access}>
          Make a token
        </ButtonLink>
      </PageHeader>
      <CodeBlock
        label="A first request"
        text={`curl --header "Authorization: Bearer $ASSAY_TOKEN" \\\n  "$ASSAY_URL${API_ROOT}/evaluation/datasets?teamId=${viewer.teamId}"`}
      />
      <ListFrame noun="routes" total={operations.length} filter={false} isWhole>
        <div className="divide-y">
          {tags.map(({ name }) => {
            const tagged = operations.filter((operation) => operation.tags.includes(name));
            return (
              tagged.length > 0 && (
                <section key={name} aria-label={name} className="py-2">
                  <h2 className="px-4 py-1.5 font-semibold">{name}</h2>
                  {tagged.map((operation) => (
                    <OperationItem
                      key={operation.operationId}
                      operation={operation}
                      schemas={(components?.schemas ?? {}) as Schemas}
                    />
                  ))}
                </section>
              )
            );
          })}
        </div>
      </ListFrame>
    </>
  );
}
