import { usePathname, useRouter } from "next/navigation";
import { useFormState, useWatch } from "react-hook-form";
import type { ConnectionChoice } from "@/lib/actions/views";
import { connectionKind } from "@/lib/core/connection/schema";
import { ArchivedNotice, useArchived } from "../shell/archived-notice";
import { useCan, usePaths } from "../shell/viewer";
import { SelectField, TextField } from "../ui/form-fields";
import { Options } from "../ui/inputs";
import { Link } from "../ui/link";

interface Props {
  name: string;
  connections: ConnectionChoice[];
}

/** Links to the new-connection page. A blank form is returned to; any other stays open and refreshes on focus. */
function AddConnection() {
  const paths = usePaths();
  const router = useRouter();
  const pathname = usePathname();
  const origin = { [paths.create("agents")]: "agent", [paths.create("evaluators")]: "evaluator" }[pathname];
  const from = !useFormState().isDirty && origin;
  const href = paths.create("connections");

  return from ? (
    <Link href={`${href}?from=${from}`} className="link">
      Add a connection
    </Link>
  ) : (
    <Link
      href={href}
      className="link"
      target="_blank"
      onClick={() => window.addEventListener("focus", () => router.refresh(), { once: true })}
    >
      Add a connection
    </Link>
  );
}

export function ConnectionField({ name, connections, onChoose }: Props & { onChoose?(id: string): void }) {
  const add = useCan("connection.manage") ? <AddConnection /> : "An admin can add one.";
  const chosenId: string | undefined = useWatch({ name });
  const lostId = connections.some(({ id }) => id === chosenId) ? undefined : chosenId;
  const [archived] = useArchived([lostId]) ?? [];
  const lost = lostId ? [{ id: lostId, name: archived ? `${archived.name} (archived)` : "…" }] : [];

  return (
    <div className="grid min-w-0 grid-cols-1 content-start gap-2">
      <SelectField
        name={name}
        label="Connection"
        onInput={(event) => onChoose?.(event.currentTarget.value)}
        hint={connections.length === 0 && !lostId && <>There is none of this kind yet. {add}</>}
      >
        <option value="">Choose…</option>
        <Options items={[...connections, ...lost]} />
      </SelectField>
      <ArchivedNotice ids={[lostId]} />
    </div>
  );
}

const appsIn = (connections: ConnectionChoice[]) =>
  connections.filter(({ kind }) => !connectionKind(kind).servesModels);

export function defaultApp(connections: ConnectionChoice[]): string {
  return appsIn(connections)[0]?.id ?? "";
}

/** Fields for an HTTP app's connection and path. `at` is the prefix of their names. */
export function AppFields({ at, connections }: Omit<Props, "name"> & { at: string }) {
  return (
    <>
      <ConnectionField name={`${at}.connection`} connections={appsIn(connections)} />
      <TextField name={`${at}.path`} label="Path" optional mono placeholder="/answer" />
    </>
  );
}
