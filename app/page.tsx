import { redirect } from "next/navigation";
import { openConsole } from "./_support/open-console";

export default async function Root() {
  redirect((await openConsole(Promise.resolve({}))).paths.home);
}
