"use client";

import { FlaskConical } from "lucide-react";
import { parseAsInteger, parseAsString } from "nuqs";
import { useCan, usePaths } from "@/components/shell/viewer";
import { ButtonLink } from "@/components/ui/button";
import { useAddress } from "@/components/ui/use-address";
import { usePrepareLaunch, type Chosen } from "./launch-draft";

interface LaunchLinkProps {
  variant?: "ghost";
  draft: Chosen;
  children?: string;
}

/** Opens the launch page with something already chosen. The rest of its draft is kept. */
export function LaunchLink({ draft, variant, children = "New experiment" }: LaunchLinkProps) {
  const prepare = usePrepareLaunch();
  const href = usePaths().create("experiments");
  const choose = () =>
    prepare(({ templateId, name, repetitions, concurrency }) =>
      templateId ? draft : { name, repetitions, concurrency, ...draft },
    );

  return (
    useCan("evaluation.execute") && (
      <ButtonLink variant={variant} icon={<FlaskConical />} href={href} onClick={choose}>
        {children}
      </ButtonLink>
    )
  );
}

interface Versioned {
  id: string;
  /** The latest version. */
  version: number;
}

const ON_SCREEN = { version: parseAsInteger, slice: parseAsString };

/** Launches with the dataset version and the slice that are on screen. */
export function DatasetLaunchLink({ id, version: latest }: Versioned) {
  const [{ version, slice }] = useAddress(ON_SCREEN);
  const datasetVersion = version && version < latest ? String(version) : "";
  return <LaunchLink draft={{ datasetId: id, datasetVersion, sliceId: slice ?? "" }} />;
}

/** Launches with the evaluator version that is on screen. */
export function EvaluatorLaunchLink({ id, version: latest }: Versioned) {
  const [{ version }] = useAddress(ON_SCREEN);
  const evaluatorVersions = version && version < latest ? { [id]: version } : {};
  return <LaunchLink draft={{ evaluatorIds: [id], evaluatorVersions }} />;
}
