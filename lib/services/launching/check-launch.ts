import { launchPlan } from "@/lib/core/experiment/launch";
import { useCase } from "../use-case";
import { planLaunch } from "./plan-launch";

/** What a launch would do, or why it would be refused. */
export const checkLaunch = useCase({
  permission: ["evaluation.execute", "agent.test"],
  input: launchPlan,
  run: async (plan, context) => (await planLaunch(context, plan)).summary,
});
