import { mapConnections } from "@/lib/core/connection/config-connections";
import { withRules } from "@/lib/core/evaluator/grading-rules";
import { settingsHash } from "@/lib/files/content-hash";
import type { EvaluatorVersion } from "@/lib/platform/database/client";
import { evaluatorConfigOf } from "./versions";

/** A hash of a version's configuration, rules and connections' addresses. A suite computes the same for its evaluators. */
export function configHash(version: EvaluatorVersion, rules: number): string {
  const addresses = JSON.parse(version.addresses) as Record<string, string>;
  return settingsHash(
    withRules(
      mapConnections(evaluatorConfigOf(version), (id) => addresses[id] ?? id),
      rules,
    ),
  );
}
