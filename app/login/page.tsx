import { Entrance } from "@/components/people/entrance";
import { LoginForm } from "@/components/people/login-form";
import { needsSetup } from "@/lib/services/people/setup-link";

export default async function Login({ searchParams }: { searchParams: Promise<{ next?: string }> }) {
  if (await needsSetup()) {
    return (
      <Entrance
        title="Assay has no admin yet"
        lead="Open the one-time link that Assay printed in the terminal when it started."
      />
    );
  }

  return (
    <Entrance title="Sign in to Assay">
      <LoginForm next={String((await searchParams).next ?? "/")} />
    </Entrance>
  );
}
