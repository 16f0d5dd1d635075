import type { z } from "zod";
import { AppError, parseInput } from "@/lib/core/errors";
import { can, type Permission } from "@/lib/core/people/permissions";
import { id } from "@/lib/core/values/schemas";
import type { Progress } from "@/lib/core/web/progress";
import type { Database } from "@/lib/platform/database/client";
import { runtime } from "@/lib/platform/runtime";

/** Who is asking, and for which team. It is only a claim, which the use case checks against the database. */
export interface Actor {
  userId: string;
  teamId: string;
  /** Set for a token, which may do less than its owner. */
  scopes?: readonly string[];
  tokenId?: string;
  /** Is told how far the storing of many rows has come. */
  onProgress?(progress: Progress): void;
}

export interface Context {
  db: Database;
  teamId: string;
  userId: string;
  memberId: string;
  /** Whether a token is asking, with nobody there to confirm anything. */
  isToken: boolean;
  tokenId?: string;
  can(permission: Permission): boolean;
  onProgress?: Actor["onProgress"];
}

export type UseCase<Input, Output> = ((actor: Actor, input: Input) => Promise<Output>) & {
  permissions: readonly Permission[];
};

interface UseCaseDefinition<Schema extends z.ZodType, Output> {
  /** If there are several, all are required. */
  permission: Permission | [Permission, ...Permission[]];
  input: Schema;
  run(input: z.output<Schema>, context: Context): Promise<Output>;
}

/** The only way to a team's data. Permission is checked first, so a refusal reveals nothing of what exists. */
export function useCase<Schema extends z.ZodType, Output>({
  permission,
  input,
  run,
}: UseCaseDefinition<Schema, Output>): UseCase<z.input<Schema>, Output> {
  const permissions = [permission].flat();

  async function call(
    { userId, teamId, scopes, tokenId, onProgress }: Actor,
    given: z.input<Schema>,
  ): Promise<Output> {
    const { db } = runtime();
    const member =
      id.safeParse(teamId).success &&
      (await db.membership.findUnique({ where: { userId_teamId: { userId, teamId } } }));
    const allows = (needed: Permission) => !!member && can(member.role, needed, scopes);
    if (!member || !permissions.every(allows)) throw new AppError("not_authorized");

    return run(parseInput(input, given), {
      db,
      teamId,
      userId,
      memberId: member.id,
      isToken: scopes !== undefined,
      tokenId,
      can: allows,
      onProgress,
    });
  }

  return Object.assign(call, { permissions });
}

/** For a permission that only some inputs need. */
export function requirePermission(context: Pick<Context, "can">, ...permissions: Permission[]): void {
  const lacking = permissions.find((permission) => !context.can(permission));
  if (lacking) throw new AppError("not_authorized", `This needs the permission ${lacking}.`);
}

export function found<T>(row: T | null | undefined, noun: string): T {
  if (row === null || row === undefined) throw new AppError("not_found", `This team has no such ${noun}.`);
  return row;
}
