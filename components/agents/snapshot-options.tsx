import type { AgentChoice } from "@/lib/actions/views";

export function SnapshotOptions({ agents }: { agents: AgentChoice[] }) {
  return agents.flatMap(({ name, snapshots }) =>
    snapshots.map(({ id, number }, index) => (
      <option key={id} value={id}>
        {snapshots.length === 1 && number === 1
          ? name
          : `${name} #${number}${index === 0 ? " (latest)" : ""}`}
      </option>
    )),
  );
}
