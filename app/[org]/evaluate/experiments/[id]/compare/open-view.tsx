import { openConsole } from "@/app/_support/open-console";
import type { Sides } from "@/components/compare/cases/case-row";
import { ComparedCases } from "@/components/compare/cases/compared-cases";
import { casesFilterOf, loadCompareParams } from "@/components/compare/compare-params";
import { GroupsPanel } from "@/components/compare/groups-view";
import { Scores } from "@/components/compare/scores-view";
import { Setups } from "@/components/compare/setups-view";
import type { ComparisonResult, ComparisonView } from "@/lib/actions/views";
import type { ComparisonQuery } from "@/lib/core/compare/schema";
import { compareScores } from "@/lib/services/compare/compare-scores";
import { compareSetups } from "@/lib/services/compare/compare-setups";
import { compareGroups } from "@/lib/services/compare/groups";

type Read = Awaited<ReturnType<typeof openConsole>>["read"];

interface Props {
  read: Read;
  query: ComparisonQuery;
  params: Awaited<ReturnType<typeof loadCompareParams>>;
  arms: ComparisonView["arms"];
  result: ComparisonResult;
}

/** The tab below the verdict. Only the open tab's data is loaded. */
export async function OpenView({ read, query, params, arms, result }: Props) {
  const sides: Sides = [
    { side: "baseline", index: 0, name: arms[0]?.name ?? "" },
    { side: "candidate", index: result.focus, name: arms[result.focus]?.name ?? "" },
  ];

  switch (params.view) {
    case "cases": {
      const first = { filter: casesFilterOf(params), cases: result.cases };
      return (
        <ComparedCases
          key={JSON.stringify(query)}
          {...{ query, first, sides }}
          definition={result.primary?.definition}
        />
      );
    }
    case "groups":
      return (
        <GroupsPanel
          view={await read(compareGroups, { ...query, by: params.by ?? undefined })}
          primary={result.primary}
          sides={sides}
        />
      );
    case "scores":
      return <Scores view={await read(compareScores, query)} arms={arms} />;
    case "setup":
      return <Setups view={await read(compareSetups, query)} arms={arms} />;
  }
}
