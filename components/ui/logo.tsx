export function Logo({ className }: { className: string }) {
  return (
    <svg viewBox="0 0 24 24" className={`shrink-0 ${className}`} aria-hidden>
      <rect width="24" height="24" rx="6" className="fill-accent" />
      <path
        d="M5.5 8.5v7m13-7v7M5.5 12h13"
        stroke="#fff"
        strokeWidth="1.6"
        strokeLinecap="round"
        fill="none"
      />
      <circle cx="13" cy="12" r="2.6" fill="#fff" />
    </svg>
  );
}
