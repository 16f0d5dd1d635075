export const ROLES = {
  reviewer: "Labels the reviews that are assigned to them, and sees nothing else",
  viewer: "Reads results, and spends nothing",
  editor: "Manages datasets, agents, evaluators, experiments and reviews",
  admin: "Does everything, including connections and members",
} as const;

export type Role = keyof typeof ROLES;

/** Which roles hold each permission. A token's scopes are these same names. */
const HOLDERS = {
  "evaluation.read": ["admin", "editor", "viewer"],
  "evaluation.manage": ["admin", "editor"],
  /** Starts work that spends the team's money. */
  "evaluation.execute": ["admin", "editor"],
  "agent.manage": ["admin", "editor"],
  "agent.test": ["admin", "editor"],
  "deployment.execute": ["admin", "editor"],
  /** Only a virtual key has this scope, and it has no other. */
  "model.proxy": ["admin", "editor"],
  "deployment.manage": ["admin", "editor"],
  "gate.manage": ["admin"],
  "token.manage": ["admin", "editor", "viewer"],
  "review.manage": ["admin", "editor"],
  /** Without `evaluation.read`, this and the next two reach only the reviews that one is assigned to. */
  "review.read": ["admin", "editor", "reviewer", "viewer"],
  /** The Run button, which spends money. */
  "review.run": ["admin", "editor", "reviewer"],
  "review.annotate": ["admin", "editor", "reviewer"],
  "decision.record": ["admin", "editor", "viewer"],
  "connection.manage": ["admin"],
  "team.manage": ["admin"],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof HOLDERS;

export const PERMISSIONS = Object.keys(HOLDERS) as Permission[];

/** Scopes only ever narrow what the role allows. */
export function can(role: Role, permission: Permission, scopes?: readonly string[]): boolean {
  const holders: readonly Role[] = HOLDERS[permission];
  return holders.includes(role) && (scopes === undefined || scopes.includes(permission));
}

/** The permission needed to run an experiment's agent. */
export function runPermission({ deploymentId }: { deploymentId?: string | null }): Permission {
  return deploymentId ? "deployment.execute" : "agent.test";
}
