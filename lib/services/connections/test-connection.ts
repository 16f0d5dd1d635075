import { invalid } from "@/lib/core/errors";
import { connectionInput } from "@/lib/core/schemas/connection";
import { testApp, testProvider } from "@/lib/engine/calls/test-endpoint";
import { useCase } from "../use-case";
import { checkKeyMayStay, findConnection, keyOf } from "./endpoints";

/** Tests the settings as they stand in the form, saved or not. A provider is tested with its first model. */
export const testConnection = useCase({
  permission: "connection.manage",
  input: connectionInput,
  async run({ connectionId, apiKey, ...settings }, { db, teamId }) {
    const saved = connectionId ? await findConnection(db, teamId, connectionId) : null;
    if (saved && apiKey === undefined) checkKeyMayStay(saved, settings);
    const endpoint = {
      ...settings,
      id: saved?.id ?? "unsaved",
      apiKey: apiKey ?? (saved ? keyOf(saved) : ""),
    };

    if (endpoint.kind === "http") return testApp(endpoint);

    const [model] = settings.models;
    if (!model) throw invalid("Name a model to test with.", "models");

    const { charge, ...result } = await testProvider(endpoint, model.name);
    if (charge)
      await db.call.create({ data: { ...charge, teamId, purpose: "test", connectionId: saved?.id ?? null } });
    return result;
  },
});
