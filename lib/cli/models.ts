import { aligned, print } from "@/lib/platform/terminal";
import { checkConnectionNames, keyVariableOf } from "@/lib/suite/config/endpoints";
import { readSuite } from "@/lib/suite/config/read-suite";

export async function models(file: string): Promise<void> {
  const suite = await readSuite(file);
  await checkConnectionNames(suite);

  const rows = Object.entries(suite.models).map(([alias, { connection, model }]) => {
    const variable = keyVariableOf(suite, connection);
    return [
      alias,
      model,
      connection,
      !variable ? "needs no key" : process.env[variable] ? `${variable} is set` : `${variable} is missing`,
    ];
  });
  await print(
    rows.length === 0
      ? "The suite has no models."
      : aligned([["alias", "model", "connection", "key"], ...rows]).join("\n"),
  );
}
