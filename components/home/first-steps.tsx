import { Check } from "lucide-react";
import type { Overview } from "@/lib/actions/views";
import { can, type Permission, type Role } from "@/lib/core/people/permissions";
import type { ConsolePaths, Section } from "@/lib/core/web/paths";
import { ButtonLink } from "../ui/button";
import { Card } from "../ui/card";
import { cn } from "../ui/cn";

interface Step {
  section: Section;
  needs: Permission;
  title: string;
  hint: string;
  action: string;
  isDone(counts: Overview["counts"]): boolean;
}

const STEPS: Step[] = [
  {
    section: "datasets",
    needs: "evaluation.manage",
    title: "Bring your cases",
    hint: "A spreadsheet or JSON file of inputs, with the answers that you expect.",
    action: "Import cases",
    isDone: ({ datasets }) => datasets > 0,
  },
  {
    section: "connections",
    needs: "connection.manage",
    title: "Connect a model or your app",
    hint: "Skip this if you already have the outputs in files.",
    action: "Add a connection",
    isDone: ({ connections, agents }) => connections + agents > 0,
  },
  {
    section: "agents",
    needs: "agent.manage",
    title: "Add the old and the new",
    hint: "Two agents: each a prompt, an address in your app, or a file of outputs.",
    action: "Add an agent",
    isDone: ({ snapshots }) => snapshots > 1,
  },
  {
    section: "evaluators",
    needs: "evaluation.manage",
    title: "Say what a good answer is",
    hint: "An exact check, or a model as the judge.",
    action: "Add an evaluator",
    isDone: ({ evaluators }) => evaluators > 0,
  },
  {
    section: "experiments",
    needs: "evaluation.execute",
    title: "Run both and read the verdict",
    hint: "You see how many calls it takes before it starts.",
    action: "Launch",
    isDone: ({ experiments }) => experiments > 0,
  },
];

interface Props {
  counts: Overview["counts"];
  paths: ConsolePaths;
  role: Role;
}

export function FirstSteps({ counts, paths, role }: Props) {
  const next = STEPS.find((step) => !step.isDone(counts));

  return (
    <Card>
      <h2 className="px-5 py-4 text-base font-semibold">Test a change of your own</h2>
      <ol>
        {STEPS.map((step, index) => {
          const isDone = step.isDone(counts);
          return (
            <li key={step.section} className="flex flex-wrap items-center gap-x-4 gap-y-2 border-t px-5 py-3">
              <span
                className={cn(
                  "grid size-7 place-items-center rounded-full text-xs font-medium",
                  isDone ? "bg-good-soft text-good" : "border text-muted",
                )}
              >
                {isDone ? <Check role="img" aria-label="Done" /> : index + 1}
              </span>
              <div className="flex-1 basis-56">
                <h3 className="font-medium">{step.title}</h3>
                <p className="text-muted">
                  {step.section === "agents" && counts.snapshots === 1
                    ? "One added. Now add the other."
                    : step.hint}
                </p>
              </div>
              {can(role, step.needs) && (
                <ButtonLink
                  variant={step === next && index > 0 ? "primary" : "secondary"}
                  className="w-36 max-sm:ml-11"
                  href={`${paths.create(step.section)}?from=home`}
                >
                  {step.action}
                </ButtonLink>
              )}
            </li>
          );
        })}
      </ol>
    </Card>
  );
}
