import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import type { Permission } from "@/lib/core/people/permissions";
import { nearExpiry, PREFIXES, tokenInput, virtualKeyInput } from "@/lib/core/people/token";
import { id, listQuery } from "@/lib/core/values/schemas";
import { quote } from "@/lib/core/values/text";
import { DAY_MS } from "@/lib/core/values/time";
import type { Prisma } from "@/lib/platform/database/client";
import { hashToken, randomToken } from "@/lib/platform/secrets";
import { audit } from "../audit/audit";
import { newestPage, containing } from "../lists";
import { lockRow } from "../lock-row";
import { found, useCase, type Context } from "../use-case";

/** The token is returned once. Only its hash is kept. */
async function issue(
  prefix: string,
  { name, scopes, expiresInDays }: z.output<typeof virtualKeyInput> & { scopes: Permission[] },
  context: Context,
) {
  if (!scopes.every(context.can))
    throw new AppError("not_authorized", "A token cannot do more than whoever makes it.", "scopes");

  const { db, teamId, tokenId, memberId: membershipId } = context;
  const token = prefix + randomToken();
  return db.$transaction(async (tx) => {
    await lockRow(tx, "Team", teamId);
    const maker = tokenId ? await tx.apiToken.findUniqueOrThrow({ where: { id: tokenId } }) : null;
    if (maker?.revokedAt) throw new AppError("authentication_failed", "This token has been revoked.");

    const expiresAt = new Date(
      Math.min(Date.now() + expiresInDays * DAY_MS, maker?.expiresAt.getTime() ?? Infinity),
    );
    const { id } = await tx.apiToken.create({
      data: {
        teamId,
        membershipId,
        name,
        expiresAt,
        scopes: [...new Set(scopes)],
        tokenHash: hashToken(token),
        makerIds: maker ? [...maker.makerIds, maker.id] : [],
      },
    });
    await audit(tx, context, "people", `Made the token ${quote(name)}`);
    return { id, token, expiresAt };
  });
}

export const createToken = useCase({
  permission: "token.manage",
  input: tokenInput,
  run: (input, context) => issue(PREFIXES.management, input, context),
});

export const createVirtualKey = useCase({
  permission: ["token.manage", "model.proxy"],
  input: virtualKeyInput,
  run: (input, context) => issue(PREFIXES.virtual, { ...input, scopes: ["model.proxy"] }, context),
});

/** The tokens that the caller may manage: all for an admin, else their own. A token manages itself and those it made. */
function manageableTokens({
  teamId,
  memberId: membershipId,
  tokenId,
  can,
}: Context): Prisma.ApiTokenWhereInput {
  if (can("team.manage")) return { teamId };
  return tokenId
    ? { teamId, OR: [{ id: tokenId }, { makerIds: { has: tokenId } }] }
    : { teamId, membershipId };
}

/** With `archived`, lists the tokens that have expired or been revoked. */
export const listTokens = useCase({
  permission: "token.manage",
  input: listQuery,
  async run({ search, archived, before, page, size }, context) {
    const now = new Date();
    const live = { revokedAt: null, expiresAt: { gt: now } };
    const where = {
      ...manageableTokens(context),
      id: { lt: before },
      name: containing(search),
      ...(archived ? { NOT: live } : live),
    };
    const tokens = await context.db.apiToken.findMany({
      where,
      include: { membership: { select: { user: { select: { name: true } } } } },
      ...newestPage({ page, size }),
    });

    const rows = tokens.map(
      ({ id, name, scopes, createdAt, expiresAt, revokedAt, lastUsedAt, membership }) => ({
        id,
        name,
        scopes,
        createdAt,
        expiresAt,
        revokedAt,
        lastUsedAt,
        owner: membership.user.name,
        isLive: !archived,
        expiresSoon: archived ? null : nearExpiry(expiresAt, now.getTime()),
      }),
    );
    return { rows, total: await context.db.apiToken.count({ where }) };
  },
});

/** The caller's own tokens that are in use and expire soon. */
export const listEndingTokens = useCase({
  permission: "token.manage",
  input: z.strictObject({}),
  async run(_, { db, memberId: membershipId }) {
    const now = new Date();
    const where = { membershipId, revokedAt: null, lastUsedAt: { not: null }, expiresAt: { gt: now } };
    const tokens = await db.apiToken.findMany({ where, orderBy: { expiresAt: "asc" }, take: 3 });
    return tokens.flatMap(({ id, name, expiresAt }) => {
      const when = nearExpiry(expiresAt, now.getTime());
      return when ? { id, name, when } : [];
    });
  },
});

/** Also revokes the tokens that this token made. */
export const revokeToken = useCase({
  permission: "token.manage",
  input: z.strictObject({ tokenId: id }),
  run: ({ tokenId }, context) =>
    context.db.$transaction(async (tx) => {
      await lockRow(tx, "Team", context.teamId);
      const { name } = found(
        await tx.apiToken.findFirst({ where: { id: tokenId, ...manageableTokens(context) } }),
        "token",
      );
      const { count } = await tx.apiToken.updateMany({
        where: { revokedAt: null, OR: [{ id: tokenId }, { makerIds: { has: tokenId } }] },
        data: { revokedAt: new Date() },
      });
      if (count > 0) await audit(tx, context, "people", `Revoked the token ${quote(name)}`);
    }),
});
