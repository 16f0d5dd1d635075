import { Command } from "cmdk";
import { KeyRound, Moon, Plus, Search, Sun, type LucideIcon } from "lucide-react";
import { useRouter } from "next/navigation";
import { useTheme } from "next-themes";
import { Dialog } from "radix-ui";
import { useState } from "react";
import { can } from "@/lib/core/people/permissions";
import { useRequestQuery } from "../data/use-request";
import { FORMS, sectionOf, SECTIONS, type FormSection } from "./sections";
import { usePaths, useViewer } from "./viewer";

const ALSO_FOUND_BY: Record<string, string> = {
  Usage: "budget caps spend cost",
  Members: "invite people roles teams",
  Account: "password",
  Traces: "production sessions logs traffic feedback opentelemetry",
  Evaluators: "judges",
  Connections: "providers keys prices",
};

interface Entry {
  key?: string;
  label: string;
  Icon: LucideIcon;
  hint?: string;
  run(): void;
}

function useEntries(search: string) {
  const { role } = useViewer();
  const paths = usePaths();
  const router = useRouter();
  const { resolvedTheme, setTheme } = useTheme();
  const { data = [], isFetching, error } = useRequestQuery("findByName", search ? { search } : null);

  const to = (href: string) => () => router.push(href);
  const words = search.toLowerCase().split(/\s+/);
  const matching = (entries: Entry[]) =>
    entries.filter(({ label }) =>
      words.every((word) => `${label} ${ALSO_FOUND_BY[label] ?? ""}`.toLowerCase().includes(word)),
    );
  const other = resolvedTheme === "dark" ? "light" : "dark";

  const groups: Record<string, Entry[]> = {
    Pages: matching([
      ...SECTIONS.filter(({ needs }) => can(role, needs)).map(({ section, label, Icon }) => ({
        label,
        Icon,
        run: to(section ? paths.list(section) : paths.home),
      })),
      { label: "Account", Icon: KeyRound, run: to(paths.list("account")) },
      ...(can(role, "token.manage")
        ? [{ label: "Access tokens", Icon: KeyRound, run: to(paths.access) }]
        : []),
    ]),
    Actions: matching([
      ...(Object.keys(FORMS) as FormSection[])
        .filter((section) => can(role, FORMS[section].needs))
        .map((section) => ({ label: FORMS[section].label, Icon: Plus, run: to(paths.create(section)) })),
      {
        label: `Switch to the ${other} theme`,
        Icon: other === "dark" ? Moon : Sun,
        run: () => setTheme(other),
      },
    ]),
    "In this team": data.map(({ section, id, name }) => {
      const { label, Icon } = sectionOf(section);
      return { key: id, label: name, Icon, hint: label, run: to(paths.item(section, id)) };
    }),
  };
  const lack = error?.message ?? (isFetching ? "Searching…" : "Nothing has that name.");
  return { groups: Object.entries(groups).filter(([, entries]) => entries.length > 0), lack };
}

export default function Palette({ onClose }: { onClose(): void }) {
  const [text, setText] = useState("");
  const [chosen, setChosen] = useState("");
  const { groups, lack } = useEntries(text.trim());
  const keys = groups.flatMap(([, entries]) => entries.map(({ key, label }) => key ?? label));

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-black/40" />
        <Dialog.Content
          aria-describedby={undefined}
          className="fixed inset-x-4 top-[12dvh] z-40 mx-auto max-w-xl overflow-hidden rounded-lg border bg-surface shadow-2xl"
        >
          <Dialog.Title className="sr-only">Go to</Dialog.Title>
          <Command
            label="A page, an action or a name"
            shouldFilter={false}
            vimBindings={false}
            loop
            value={keys.includes(chosen) ? chosen : (keys[0] ?? "")}
            onValueChange={setChosen}
          >
            <div className="flex items-center gap-2.5 border-b px-3.5">
              <Search className="text-muted" aria-hidden />
              <Command.Input
                value={text}
                onValueChange={setText}
                maxLength={200}
                placeholder="A page, an action or a name"
                className="h-12 min-w-0 flex-1 bg-transparent text-base outline-none placeholder:text-muted"
              />
            </div>
            <Command.List className="max-h-[min(26rem,60dvh)] scroll-py-1.5 overflow-y-auto px-1.5">
              {groups.map(([heading, entries]) => (
                <Command.Group
                  key={heading}
                  heading={<span className="block px-2 py-1.5 text-xs text-muted">{heading}</span>}
                  className="my-1.5"
                >
                  {entries.map(({ label, key = label, Icon, hint, run }) => (
                    <Command.Item
                      key={key}
                      value={key}
                      onSelect={() => (onClose(), run())}
                      className="flex cursor-pointer items-center gap-2.5 rounded-md p-2 data-[selected=true]:bg-line/60"
                    >
                      <Icon className="text-muted" aria-hidden />
                      <span className="min-w-0 flex-1 wrap-anywhere">{label}</span>
                      <span className="text-xs text-muted">{hint}</span>
                    </Command.Item>
                  ))}
                </Command.Group>
              ))}
            </Command.List>
            <p role="status" className="px-4 py-8 text-center text-muted empty:hidden">
              {groups.length === 0 && lack}
            </p>
          </Command>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
