import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { toast } from "sonner";
import type { RequestInput } from "@/lib/actions/requests";
import { plural } from "@/lib/core/values/text";
import { useRequest } from "../data/use-request";

export function useSaveSlice() {
  const request = useRequest();
  const client = useQueryClient();
  const router = useRouter();

  return async (input: RequestInput<"saveSlice">) => {
    const { name, version, caseCount, isNew } = await request("saveSlice", input);
    toast(
      isNew
        ? `Saved ${name} as version ${version}, with ${plural(caseCount, "case")}`
        : `${name} already has these cases`,
    );
    router.refresh();
    await client.invalidateQueries({ queryKey: ["listCases"] });
  };
}
