import { AuthFrame, InvalidLink } from "@/components/people/auth-frame";
import { ResetForm } from "@/components/people/password-forms";
import { findReset } from "@/lib/services/people/reset-password";

export default async function Reset({ searchParams }: { searchParams: Promise<{ token?: string }> }) {
  const token = String((await searchParams).token);
  const reset = await findReset(token);
  if (!reset) return <InvalidLink />;

  return (
    <AuthFrame title="Choose a new password" lead={`For ${reset.email}.`}>
      <ResetForm token={token} email={reset.email} />
    </AuthFrame>
  );
}
