import { TextField } from "../ui/form-fields";

export function AccountFields() {
  return (
    <>
      <TextField name="name" label="Your name" autoComplete="name" autoFocus />
      <TextField name="email" label="Email" type="email" autoComplete="username" />
      <NewPasswordField label="Password" />
    </>
  );
}

export function NewPasswordField({ label }: { label: string }) {
  return (
    <TextField
      name="password"
      label={label}
      type="password"
      autoComplete="new-password"
      hint="At least 10 characters."
    />
  );
}
