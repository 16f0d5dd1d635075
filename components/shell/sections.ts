import {
  Activity,
  Bot,
  Braces,
  Database,
  FlaskConical,
  Gavel,
  House,
  ListTree,
  Plug,
  Scale,
  ScrollText,
  Shield,
  SquarePlay,
  Tags,
  Terminal,
  UserCheck,
  Users,
  Wallet,
  Webhook,
} from "lucide-react";
import type { Section } from "@/lib/core/web/paths";

/** The console's sections, by the step of a team's work that they serve. */
export const STEPS = [
  {
    step: null,
    sections: [{ section: null, label: "Home", Icon: House, needs: "review.read" }],
  },
  {
    step: "See what users got",
    sections: [
      { section: "traces", label: "Traces", Icon: ListTree, needs: "evaluation.read" },
      { section: "monitors", label: "Monitors", Icon: Activity, needs: "evaluation.read" },
    ],
  },
  {
    step: "Find what goes wrong",
    sections: [
      { section: "reviews", label: "Reviews", Icon: UserCheck, needs: "review.read" },
      { section: "themes", label: "Themes", Icon: Tags, needs: "evaluation.read" },
    ],
  },
  {
    step: "Try a fix",
    sections: [
      { section: "datasets", label: "Datasets", Icon: Database, needs: "evaluation.read" },
      { section: "playground", label: "Playground", Icon: SquarePlay, needs: "agent.test" },
      { section: "agents", label: "Agents", Icon: Bot, needs: "evaluation.read" },
      { section: "evaluators", label: "Evaluators", Icon: Scale, needs: "evaluation.read" },
    ],
  },
  {
    step: "Decide",
    sections: [
      { section: "experiments", label: "Experiments", Icon: FlaskConical, needs: "evaluation.read" },
      { section: "decisions", label: "Decisions", Icon: Gavel, needs: "evaluation.read" },
    ],
  },
  {
    step: "Manage",
    sections: [
      { section: "runners", label: "Runners", Icon: Terminal, needs: "evaluation.execute" },
      { section: "usage", label: "Usage", Icon: Wallet, needs: "evaluation.read" },
      { section: "api", label: "API", Icon: Braces, needs: "token.manage" },
      { section: "connections", label: "Connections", Icon: Plug, needs: "connection.manage" },
      { section: "members", label: "Members", Icon: Users, needs: "team.manage" },
      { section: "webhooks", label: "Webhooks", Icon: Webhook, needs: "team.manage" },
      { section: "privacy", label: "Privacy", Icon: Shield, needs: "team.manage" },
      { section: "audit", label: "Audit log", Icon: ScrollText, needs: "team.manage" },
    ],
  },
] as const;

export const SECTIONS = STEPS.flatMap(
  ({ sections }): readonly (typeof STEPS)[number]["sections"][number][] => sections,
);

/** The sections whose items are made with a form, and the link to it. */
export const FORMS = {
  experiments: { label: "New experiment", needs: "evaluation.execute" },
  reviews: { label: "New review", needs: "review.manage" },
  datasets: { label: "Import cases", needs: "evaluation.manage" },
  agents: { label: "New agent", needs: "agent.manage" },
  evaluators: { label: "New evaluator", needs: "evaluation.manage" },
  monitors: { label: "New monitor", needs: "evaluation.execute" },
  connections: { label: "New connection", needs: "connection.manage" },
} as const;

export type FormSection = keyof typeof FORMS;

export const sectionOf = (section: Section) =>
  SECTIONS.find((item) => item.section === section) ?? STEPS[0].sections[0];
