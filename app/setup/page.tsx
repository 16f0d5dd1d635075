import { redirect } from "next/navigation";
import { AuthFrame } from "@/components/people/auth-frame";
import { SetupForm } from "@/components/people/setup-form";
import { isLiveSetupLink, needsSetup } from "@/lib/services/people/setup-link";

export default async function Setup({ searchParams }: { searchParams: Promise<{ token?: string }> }) {
  if (!(await needsSetup())) redirect("/login");

  const token = String((await searchParams).token);
  if (!(await isLiveSetupLink(token))) {
    return (
      <AuthFrame
        title="This link does not work"
        lead="Copy the whole link from the terminal, or start Assay again for a new one."
      />
    );
  }

  return (
    <AuthFrame title="Welcome to Assay" lead="Create the admin's account. It stays on this server.">
      <SetupForm token={token} />
    </AuthFrame>
  );
}
