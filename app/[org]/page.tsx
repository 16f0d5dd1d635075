import { redirect } from "next/navigation";
import { openConsole, type PageProps } from "../_support/open-console";

export default async function Organization({ params }: PageProps) {
  redirect((await openConsole(params)).paths.home);
}
