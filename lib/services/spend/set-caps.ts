import { formatUsd } from "@/lib/core/format";
import { basedOn } from "@/lib/core/schemas/common";
import { capsInput } from "@/lib/core/schemas/spend";
import { plural } from "@/lib/core/text";
import type { Team } from "@/lib/platform/database/client";
import { audit } from "../audit/audit";
import { editVersion, refuseIfChanged } from "../edit-version";
import { restartRuns } from "../experiments/run/restart-runs";
import { lockRow } from "../lock-row";
import { useCase } from "../use-case";

export const capsVersion = ({ budgetUsd, judgeCapUsd, groupCallLimit }: Team) =>
  editVersion({ budgetUsd, judgeCapUsd, groupCallLimit });

/** Work that was waiting for a cap goes on, if the new caps let it. */
export const setCaps = useCase({
  permission: "team.manage",
  input: capsInput.extend({ basedOn }),
  async run({ budgetUsd = null, judgeCapUsd = null, groupCallLimit, basedOn }, context) {
    const { db, teamId } = context;
    const [budget, judge] = [budgetUsd, judgeCapUsd].map((cap) => (cap === null ? "none" : formatUsd(cap)));

    await db.$transaction(async (tx) => {
      await lockRow(tx, "Team", teamId);
      refuseIfChanged(basedOn, capsVersion(await tx.team.findUniqueOrThrow({ where: { id: teamId } })));
      await tx.team.update({ where: { id: teamId }, data: { budgetUsd, judgeCapUsd, groupCallLimit } });
      await audit(
        tx,
        context,
        "spend",
        `Set the monthly budget to ${budget}, the judge cap to ${judge}, and a group's limit to ${plural(groupCallLimit, "call")}`,
      );
    });
    await restartRuns(db, { teamId });
  },
});
