import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { cn } from "./cn";
import { Link } from "./link";
import { Spinner } from "./spinner";

const VARIANTS = {
  primary: "bg-accent text-white shadow-xs hover:brightness-110",
  secondary: "border bg-surface shadow-xs hover:bg-raised",
  ghost: "text-muted hover:bg-raised hover:text-ink",
};

interface Look {
  variant?: keyof typeof VARIANTS;
  icon?: ReactNode;
}

function buttonClass(variant: keyof typeof VARIANTS, hasText: boolean, className?: string): string {
  return cn(
    "inline-flex h-8 shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors disabled:pointer-events-none disabled:opacity-50",
    hasText ? "px-3" : "w-8",
    VARIANTS[variant],
    className,
  );
}

const DOUBLE_PRESS_MS = 500;
const pressedAt = new WeakMap<Element, number>();

/** Whether this press repeats the last. The browser counts clicks and taps but not keys, such as Enter in a field. */
function isSecondPress({ detail, timeStamp, currentTarget }: MouseEvent<HTMLButtonElement>): boolean {
  if (detail > 0 || currentTarget.type === "submit") return detail > 1;
  const last = pressedAt.get(currentTarget) ?? -Infinity;
  pressedAt.set(currentTarget, timeStamp);
  return timeStamp - last < DOUBLE_PRESS_MS;
}

/** A button with a `busy` prop treats a double press as one, however soon its work ends. */
export function Button({
  variant = "secondary",
  icon,
  busy,
  disabled,
  className,
  children,
  onClick,
  ...props
}: ComponentProps<"button"> & Look & { busy?: boolean }) {
  const pressOnce: typeof onClick = (event) =>
    isSecondPress(event) ? event.preventDefault() : onClick?.(event);

  return (
    <button
      type="button"
      disabled={disabled || busy}
      onClick={busy === undefined ? onClick : pressOnce}
      className={buttonClass(variant, !!children, className)}
      {...props}
    >
      {busy ? <Spinner /> : icon}
      {children}
    </button>
  );
}

export function ButtonLink({
  variant = "secondary",
  icon,
  className,
  children,
  ...props
}: ComponentProps<typeof Link> & Look) {
  return (
    <Link className={buttonClass(variant, !!children, className)} {...props}>
      {icon}
      {children}
    </Link>
  );
}
