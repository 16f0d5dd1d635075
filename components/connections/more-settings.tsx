import { useWatch } from "react-hook-form";
import type { ConnectionView } from "@/lib/actions/views";
import { Panel } from "../ui/card";
import { TextField } from "../ui/form-fields";
import { DEFAULT_TIMEOUT_SECONDS, type ConnectionValues } from "./connection-values";
import { MoreFields } from "./more-fields";
import { OAuthAndHeaders } from "./secret-fields";

const NAMES = ["oauth", "headers", "plainHeaders", "maxConcurrency", "requestsPerMinute", "timeoutSeconds"];

export function MoreSettings({ saved }: { saved?: ConnectionView }) {
  const { signIn, headers, plainHeaders, maxConcurrency, requestsPerMinute, timeoutSeconds } =
    useWatch<ConnectionValues>();
  const isInUse =
    signIn === "oauth" ||
    timeoutSeconds !== DEFAULT_TIMEOUT_SECONDS ||
    !!(headers?.length || plainHeaders?.length || maxConcurrency || requestsPerMinute);

  return (
    <MoreFields title="OAuth, headers and limits" names={NAMES} isInUse={isInUse}>
      <OAuthAndHeaders saved={saved} />
      <Panel title="Limits" hint="They hold for all of this connection's calls together, on every worker.">
        <div className="grid gap-4 sm:grid-cols-3">
          <TextField name="maxConcurrency" label="Calls at once" numeric placeholder="No limit" />
          <TextField
            name="requestsPerMinute"
            label="Requests per minute"
            numeric
            placeholder="No limit"
            hint="Spread evenly."
          />
          <TextField
            name="timeoutSeconds"
            label="Time limit in seconds"
            numeric
            hint="A call that takes longer fails."
          />
        </div>
      </Panel>
    </MoreFields>
  );
}
