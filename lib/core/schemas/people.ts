import { z } from "zod";
import { name } from "./common";

const email = z.string().trim().toLowerCase().max(200).pipe(z.email("Enter an email address."));

const newPassword = z
  .string()
  .min(10, "Use at least 10 characters.")
  .max(1000, "Use at most 1,000 characters.");

export const newAccount = z.strictObject({ name, email, password: newPassword });

export const firstAdmin = newAccount.extend({ organization: name, team: name });

export const credentials = z.object({ email, password: z.string().min(1, "Enter your password.").max(1000) });
