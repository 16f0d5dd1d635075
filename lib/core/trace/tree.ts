/** A span's place in a list in which every span is followed by its descendants. */
export interface TreeNode<Span> {
  span: Span;
  index: number;
  /** The index after its last descendant. */
  end: number;
  parent?: TreeNode<Span>;
  depth: number;
  /** Its place among its siblings, from 1, and how many they are. */
  position: number;
  siblings: { count: number };
}

/** Every span appears once. One whose parent is missing, or is its own descendant, stands at the top. */
export function treeOf<Span extends { id: string; parentId: string | null }>(
  spans: Span[],
): TreeNode<Span>[] {
  const children = new Map<string | null, Span[]>(spans.map(({ id }) => [id, []]));
  for (const span of spans) children.get(span.parentId)?.push(span);
  const tops = spans.filter(({ parentId }) => !children.has(parentId));

  const nodes = new Map<Span, TreeNode<Span>>();
  const atTop = { count: 0 };
  // A stack and no recursion, since a trace may be thousands of spans deep.
  const waiting: Pick<TreeNode<Span>, "span" | "parent" | "siblings">[] = [...tops, ...spans]
    .map((span) => ({ span, siblings: atTop }))
    .reverse();

  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { span, parent, siblings } = next;
    if (nodes.has(span)) continue;
    const index = nodes.size;
    const depth = parent ? parent.depth + 1 : 0;
    const node = { span, parent, siblings, index, end: index + 1, depth, position: ++siblings.count };
    nodes.set(span, node);

    const below = { count: 0 };
    for (const child of children.get(span.id)?.toReversed() ?? [])
      waiting.push({ span: child, parent: node, siblings: below });
  }

  const list = [...nodes.values()];
  for (const { parent, end } of list.toReversed()) if (parent) parent.end = Math.max(parent.end, end);
  return list;
}
