import { useRouter, useSearchParams } from "next/navigation";
import { usePaths } from "./viewer";

/** Opens what was just made, unless the form was reached from a page that is waiting for it. */
export function useAfterCreate(): (href: string) => void {
  const router = useRouter();
  const paths = usePaths();
  const origins = new Map([
    ["home", paths.home],
    ["launch", paths.create("experiments")],
    ["agent", paths.create("agents")],
    ["evaluator", paths.create("evaluators")],
  ]);
  const origin = origins.get(useSearchParams().get("from") ?? "");
  return (href) => router.push(origin ?? href);
}
