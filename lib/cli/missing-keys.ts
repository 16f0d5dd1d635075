/** What to do about connections whose keys are encrypted with another secret. */
export function missingKeyLines(connections: string[]): string[] {
  if (connections.length === 0) return [];
  return [
    "These connections need their keys, which are encrypted with another secret:",
    ...connections.map((name) => `  ${name}`),
    "Enter them again under Connections, or give that secret to `assay change-secret --old-secret-stdin`.",
  ];
}
