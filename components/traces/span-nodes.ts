import type { Span } from "@/lib/core/trace/spans";

/** A span's place in a list in which every span is followed by its descendants. */
export interface SpanNode {
  span: Span;
  index: number;
  /** The index after its last descendant. */
  end: number;
  parent?: SpanNode;
  depth: number;
  /** Its place among its siblings, from 1, and how many they are. */
  position: number;
  siblings: { count: number };
}

/** Every span appears once. One whose parent is missing, or is its own descendant, stands at the top. */
export function nodesOf(spans: Span[]): SpanNode[] {
  const children = new Map<string | null, Span[]>(spans.map(({ id }) => [id, []]));
  for (const span of spans) children.get(span.parentId)?.push(span);
  const tops = spans.filter(({ parentId }) => !children.has(parentId));

  const nodes = new Map<Span, SpanNode>();
  const atTop = { count: 0 };
  // A stack and no recursion, since a trace may be thousands of spans deep.
  const waiting: Pick<SpanNode, "span" | "parent" | "siblings">[] = [...tops, ...spans]
    .map((span) => ({ span, siblings: atTop }))
    .reverse();

  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { span, parent, siblings } = next;
    if (nodes.has(span)) continue;
    const [index, depth] = [nodes.size, parent ? parent.depth + 1 : 0];
    const node = { ...next, index, end: index + 1, depth, position: ++siblings.count };
    nodes.set(span, node);

    const below = { count: 0 };
    for (const child of children.get(span.id)?.toReversed() ?? [])
      waiting.push({ span: child, parent: node, siblings: below });
  }

  const list = [...nodes.values()];
  for (const { parent, end } of list.toReversed()) if (parent) parent.end = Math.max(parent.end, end);
  return list;
}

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
  let [first, last] = [Infinity, -Infinity];
  for (const { span } of nodes) {
    first = Math.min(first, span.startMs ?? Infinity);
    last = Math.max(last, span.endMs ?? -Infinity, span.startMs ?? -Infinity);
  }
  return last > first ? { startMs: first, lengthMs: last - first } : undefined;
}

type Usage = NonNullable<Span["usage"]>;

/** A span's own usage, or else the sum of its descendants'. A sum with an unknown part is unknown. */
export function usageOf(nodes: SpanNode[], { index, end }: SpanNode): Usage {
  const usages = outermost(nodes, ({ span }) => !!span.usage, index, end).flatMap(
    ({ span }) => span.usage ?? [],
  );
  function sum(key: keyof Usage) {
    const known = usages.flatMap((usage) => usage[key] ?? []);
    return known.length > 0 && known.length === usages.length ? known.reduce((a, b) => a + b) : null;
  }
  return { inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens"), costUsd: sum("costUsd") };
}
