import { Layers } from "lucide-react";
import type { GroupsView } from "@/lib/actions/views";
import type { SeriesInfo } from "@/lib/core/compare/arm";
import { formatFigure } from "@/lib/core/values/format";
import { plural } from "@/lib/core/values/text";
import { Card } from "../ui/card";
import { EmptyCard } from "../ui/empty-state";
import { ArmName } from "./arm-name";
import type { Sides } from "./cases/case-row";
import { GroupButton, GroupingSelect } from "./compare-controls";
import { DifferenceRow, DifferenceTable, Figure } from "./difference-row";
import { axisLimitOf } from "./interval-plot";

interface Props {
  view: GroupsView;
  primary: SeriesInfo | null;
  sides: Sides;
}

export function GroupsPanel({ view: { choices, by, groups, omitted }, primary, sides }: Props) {
  if (!by || !primary) {
    return (
      <EmptyCard icon={<Layers />} title="Nothing to group by">
        Give the cases a metadata field, such as a topic, or save slices of the dataset.
      </EmptyCard>
    );
  }

  const { definition } = primary;
  const [baseline, candidate] = sides.map((arm) => <ArmName key={arm.index} {...arm} />);

  return (
    <Card>
      <header className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3 sm:px-5">
        <GroupingSelect by={by} choices={choices} />
        <p className="flex-1 basis-64 text-muted">
          {groups.length === 0
            ? "No group has a case with a score on both sides."
            : `${definition.name} in ${plural(groups.length, "group")}, the worst first. Each interval is widened for their number, since one of many would look different by luck.`}
          {omitted > 0 && ` ${plural(omitted, "smaller group")} left out.`}
        </p>
      </header>
      {groups.length > 0 && (
        <DifferenceTable label="Groups" headers={["Group", baseline, candidate]}>
          {groups.map((group) => (
            <DifferenceRow
              key={group.name}
              comparison={group}
              info={primary}
              reach={axisLimitOf(groups)}
              title={<GroupButton by={by} group={group.name} />}
              isBiased={group.isBiased}
              note={`${plural(group.pairedCases, "case")}${group.isBiased ? ", picked for how they came out" : ""}`}
            >
              {sides.map(({ side }) => (
                <Figure key={side}>
                  {group.estimate ? formatFigure(group.estimate[side], definition) : "—"}
                </Figure>
              ))}
            </DifferenceRow>
          ))}
        </DifferenceTable>
      )}
    </Card>
  );
}
