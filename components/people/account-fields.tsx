import { TextField } from "../ui/form";

export function AccountFields() {
  return (
    <>
      <TextField name="name" label="Your name" autoComplete="name" autoFocus />
      <TextField name="email" label="Email" type="email" autoComplete="username" />
      <TextField
        name="password"
        label="Password"
        type="password"
        autoComplete="new-password"
        hint="At least 10 characters."
      />
    </>
  );
}
