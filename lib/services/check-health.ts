import { runtime } from "@/lib/platform/runtime";

export async function isHealthy(): Promise<boolean> {
  try {
    await runtime().db.$queryRaw`SELECT 1`;
    return true;
  } catch {
    return false;
  }
}
