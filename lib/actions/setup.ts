"use server";

import { completeSetup } from "@/lib/services/people/complete-setup";
import { settle } from "@/lib/services/settle";

export async function completeSetupAction(...input: Parameters<typeof completeSetup>) {
  return settle(() => completeSetup(...input));
}
