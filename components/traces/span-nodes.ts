import type { Span } from "@/lib/core/trace/spans";
import type { TreeNode } from "@/lib/core/trace/tree";

export type SpanNode = TreeNode<Span>;

export const hasChildren = ({ index, end }: SpanNode) => end > index + 1;

/** The nodes from `from` up to `to`, without the descendants of those that `isClosed`. */
export function outermost(
  nodes: SpanNode[],
  isClosed: (node: SpanNode) => boolean,
  from = 0,
  to = nodes.length,
): SpanNode[] {
  const found = [];
  for (
    let node = nodes[from];
    node && node.index < to;
    node = nodes[isClosed(node) ? node.end : node.index + 1]
  )
    found.push(node);
  return found;
}

export function durationOf({ startMs, endMs }: Span): number | undefined {
  return startMs === undefined || endMs === undefined ? undefined : Math.max(0, endMs - startMs);
}

export interface Timeline {
  startMs: number;
  lengthMs: number;
}

/** Undefined where the spans have no times. */
export function timelineOf(nodes: SpanNode[]): Timeline | undefined {
  let first = Infinity;
  let last = -Infinity;
  for (const { span } of nodes) {
    first = Math.min(first, span.startMs ?? Infinity);
    last = Math.max(last, span.endMs ?? -Infinity, span.startMs ?? -Infinity);
  }
  return last > first ? { startMs: first, lengthMs: last - first } : undefined;
}

type Usage = NonNullable<Span["usage"]>;

/** A span's own usage, or else the sum of its descendants'. A sum with an unknown part is unknown, and none has a simulated user's. */
export function usageOf(nodes: SpanNode[], { index, end }: SpanNode): Usage {
  const usages = outermost(nodes, ({ span }) => !!span.usage, index, end).flatMap(
    (node) => ((node.span.code !== "simulated_user" || node.index === index) && node.span.usage) || [],
  );
  function sum(key: "inputTokens" | "outputTokens" | "costUsd") {
    const known = usages.flatMap((usage) => usage[key] ?? []);
    return known.length > 0 && known.length === usages.length ? known.reduce((a, b) => a + b) : null;
  }
  return { inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens"), costUsd: sum("costUsd") };
}
