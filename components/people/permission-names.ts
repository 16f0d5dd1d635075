import type { Permission } from "@/lib/core/people/permissions";

export const PERMISSION_NAMES: Record<Permission, string> = {
  "evaluation.read": "Read cases, settings and results",
  "evaluation.manage": "Write cases, evaluators and scores",
  "evaluation.execute": "Start work that spends money",
  "agent.manage": "Add agents and snapshots",
  "agent.test": "Run a snapshot",
  "deployment.execute": "Run a published version",
  "model.proxy": "Call models through the server",
  "deployment.manage": "Publish a snapshot",
  "gate.manage": "Set and override publish gates",
  "token.manage": "Make and revoke tokens",
  "review.manage": "Create and close reviews",
  "review.read": "Read reviews",
  "review.run": "Press Run in a review",
  "review.annotate": "Give labels",
  "decision.record": "Record decisions, and comment",
  "connection.manage": "Manage connections and their secrets",
  "team.manage": "Manage members and caps",
};
