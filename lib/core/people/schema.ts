import { z } from "zod";
import { name } from "../values/schemas";
import { ROLES, type Role } from "./permissions";

export const emailAddress = z.string().trim().toLowerCase().max(200).pipe(z.email("Enter an email address."));

export const roleName = z.enum(Object.keys(ROLES) as Role[]);

export const passwordChoice = z.strictObject({
  password: z.string().min(10, "Use at least 10 characters.").max(1000, "Use at most 1,000 characters."),
});

export const passwordChange = passwordChoice.extend({ current: z.string().max(1000).default("") });

export const passwordFor = passwordChoice.extend({ email: emailAddress });

export const newAccount = passwordFor.extend({ name });

export const firstAdmin = newAccount.extend({ organization: name, team: name });

export const credentials = z.object({
  email: emailAddress,
  password: z.string().min(1, "Enter your password.").max(1000),
});
