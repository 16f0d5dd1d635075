import { Check, KeyRound, LogOut, Monitor, Moon, Sun, Users, type LucideIcon } from "lucide-react";
import { useRouter } from "next/navigation";
import { useTheme } from "next-themes";
import { DropdownMenu } from "radix-ui";
import { consolePaths } from "@/lib/core/web/paths";
import { signOutTo } from "../people/sign-in";
import { MENU, MENU_ITEM } from "../ui/menu";
import { useViewer } from "./viewer";

const THEMES = [
  { value: "system", label: "Match the system", Icon: Monitor },
  { value: "light", label: "Light", Icon: Sun },
  { value: "dark", label: "Dark", Icon: Moon },
];

export default function AccountMenu({ onClose }: { onClose(): void }) {
  const { email, role, place, teams } = useViewer();
  const router = useRouter();
  const { theme, setTheme } = useTheme();

  return (
    <DropdownMenu.Root open onOpenChange={onClose}>
      {/* An invisible anchor for the menu, laid over the button that opened it. */}
      <DropdownMenu.Trigger aria-hidden tabIndex={-1} className="pointer-events-none absolute inset-0" />

      <DropdownMenu.Portal>
        <DropdownMenu.Content
          aria-label="Account"
          aria-labelledby={undefined}
          align="start"
          onCloseAutoFocus={(event) => event.preventDefault()}
          sideOffset={4}
          collisionPadding={8}
          className={`${MENU} w-56`}
        >
          <DropdownMenu.Label className="px-2 py-1.5 text-xs text-muted">
            <span className="block truncate">{email}</span>
            <span className="capitalize">{role}</span>
          </DropdownMenu.Label>
          {/* Switching team loads a fresh page, so that no cached data of this team shows there. */}
          {teams.length > 1 && (
            <DropdownMenu.RadioGroup
              aria-label="Team"
              value={place}
              onValueChange={(next) => window.location.assign(consolePaths(next).home)}
              className="mt-1 max-h-64 overflow-y-auto border-t pt-1"
            >
              {teams.map((team) => (
                <Choice key={team.place} value={team.place} label={team.name} Icon={Users} />
              ))}
            </DropdownMenu.RadioGroup>
          )}
          <DropdownMenu.RadioGroup
            aria-label="Theme"
            value={theme}
            onValueChange={setTheme}
            className="my-1 border-y py-1"
          >
            {THEMES.map((item) => (
              <Choice key={item.value} {...item} />
            ))}
          </DropdownMenu.RadioGroup>
          <DropdownMenu.Item
            className={MENU_ITEM}
            onSelect={() => router.push(consolePaths(place).list("account"))}
          >
            <KeyRound className="text-muted" aria-hidden /> Account
          </DropdownMenu.Item>
          <DropdownMenu.Item className={MENU_ITEM} onSelect={() => signOutTo("/login")}>
            <LogOut className="text-muted" aria-hidden /> Sign out
          </DropdownMenu.Item>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function Choice({ value, label, Icon }: { value: string; label: string; Icon: LucideIcon }) {
  return (
    <DropdownMenu.RadioItem value={value} className={MENU_ITEM}>
      <Icon className="text-muted" aria-hidden /> <span className="truncate">{label}</span>
      <DropdownMenu.ItemIndicator className="ml-auto">
        <Check aria-hidden />
      </DropdownMenu.ItemIndicator>
    </DropdownMenu.RadioItem>
  );
}
