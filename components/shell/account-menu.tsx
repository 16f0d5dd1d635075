import { Check, LogOut, Monitor, Moon, Sun } from "lucide-react";
import { useTheme } from "next-themes";
import { DropdownMenu } from "radix-ui";
import { MENU, MENU_ITEM } from "../ui/menu";
import { useViewer } from "./viewer";

const THEMES = [
  { value: "system", label: "Match the system", Icon: Monitor },
  { value: "light", label: "Light", Icon: Sun },
  { value: "dark", label: "Dark", Icon: Moon },
];

async function leave() {
  const { signOut } = await import("next-auth/react");
  await signOut({ redirect: false });
  sessionStorage.clear();
  window.location.assign("/login");
}

export default function AccountMenu({ onClose }: { onClose(): void }) {
  const { email, role } = useViewer();
  const { theme, setTheme } = useTheme();

  return (
    <DropdownMenu.Root open onOpenChange={onClose}>
      {/* The menu hangs from this, which lies over the button that opened it. */}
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
          <DropdownMenu.RadioGroup value={theme} onValueChange={setTheme} className="my-1 border-y py-1">
            {THEMES.map(({ value, label, Icon }) => (
              <DropdownMenu.RadioItem key={value} value={value} className={MENU_ITEM}>
                <Icon className="text-muted" aria-hidden /> {label}
                <DropdownMenu.ItemIndicator className="ml-auto">
                  <Check aria-hidden />
                </DropdownMenu.ItemIndicator>
              </DropdownMenu.RadioItem>
            ))}
          </DropdownMenu.RadioGroup>
          <DropdownMenu.Item className={MENU_ITEM} onSelect={leave}>
            <LogOut className="text-muted" aria-hidden /> Sign out
          </DropdownMenu.Item>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
