import type { ReactNode } from "react";
import { Card } from "./card";

interface Props {
  icon?: ReactNode;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon, title, action, children }: Props) {
  return (
    <div className="grid justify-items-center gap-1 px-6 py-14 text-center">
      {icon && (
        <div className="mb-2 grid size-10 place-items-center rounded-lg bg-raised text-muted [&_svg]:size-5">
          {icon}
        </div>
      )}
      <h2 className="text-base font-semibold">{title}</h2>
      <p className="max-w-md text-muted">{children}</p>
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}

export function EmptyCard({ role, ...props }: Props & { role?: "status" }) {
  return (
    <Card role={role}>
      <EmptyState {...props} />
    </Card>
  );
}
