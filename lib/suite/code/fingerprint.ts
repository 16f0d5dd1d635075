// Tells one function of the user's from another, by its text and by all that it closes over. A hash of its file would
// not do: one factory makes many functions, and a grader must keep its version when the agent beside it is edited.
import { createHash } from "node:crypto";
import { Session, type Runtime } from "node:inspector/promises";
import { fileURLToPath } from "node:url";
import { types } from "node:util";
import { secretsAmong } from "../environment";

/** Past this, a function counts as not wholly seen. */
const MOST_VALUES = 200_000;

const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;

export interface Fingerprint {
  /** Of its own text, and that of the user's functions that it reaches. */
  code: string;
  /** Of the plain values that those close over. */
  data: string;
  /** The files that define those functions. */
  files: string[];
  /** False if it reaches a library's function or object, which may hold settings that cannot be seen. */
  isWhole: boolean;
}

type Scope = { description: string; object: Record<string, unknown> };

/** Only V8's inspector can read a function's scopes. It is used within this process, and opens no port. */
async function openInspector() {
  const session = new Session();
  const urls = new Map<string, string>();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => urls.set(params.scriptId, params.url));
  await Promise.all([session.post("Debugger.enable"), session.post("Debugger.disable")]);

  // Values pass to and from the inspector through this object.
  const slot: { value?: unknown } = {};
  const key = Symbol.for("assay.inspected");
  Reflect.set(globalThis, key, slot);
  const found = session.post("Runtime.evaluate", {
    expression: `globalThis[Symbol.for("${key.description}")]`,
  });
  Reflect.deleteProperty(globalThis, key);
  const { objectId } = (await found).result;
  // The typings match these two methods with an overload that gives nothing.
  const post = <Reply>(method: string, params: object) =>
    session.post(method, params) as unknown as Promise<Reply>;
  const call = (functionDeclaration: string, given: Runtime.CallArgument[] = []) =>
    post<Runtime.CallFunctionOnReturnType>("Runtime.callFunctionOn", {
      objectId,
      functionDeclaration,
      arguments: given,
    });

  async function inspect(value: object): Promise<{ url?: string; scopes: Scope[] }> {
    slot.value = value;
    const { result } = await call("function () { return this.value; }");
    const query = { objectId: result.objectId ?? "", ownProperties: true };
    const { internalProperties } = await post<Runtime.GetPropertiesReturnType>(
      "Runtime.getProperties",
      query,
    );
    const internal = (wanted: string) => internalProperties?.find(({ name }) => name === wanted)?.value;
    const scopes = internal("[[Scopes]]");
    if (scopes) await call("function (scopes) { this.value = scopes; }", [{ objectId: scopes.objectId }]);
    return {
      url: urls.get(internal("[[FunctionLocation]]")?.value?.scriptId),
      scopes: scopes
        ? Array.from(slot.value as Scope[]).filter(({ description }) => description !== "Global")
        : [],
    };
  }
  return { inspect, close: () => session.disconnect() };
}

const isPlain = (value: object) =>
  Array.isArray(value) ||
  types.isMap(value) ||
  types.isSet(value) ||
  Object.getPrototypeOf(Object.getPrototypeOf(value) ?? {}) === null ||
  Object.getPrototypeOf(value) === null;

/** A getter may throw, and so does a constant that is not yet set. */
function read(holder: object, name: string): unknown {
  try {
    return Reflect.get(holder, name);
  } catch {
    return undefined;
  }
}

/** A module, or another holder of functions, counts only for the members that the code names. */
function membersOf(value: object, words: Set<string>): [name: string, value: unknown][] {
  if (Array.isArray(value) || types.isMap(value) || types.isSet(value))
    return [...value].map((item) => ["", item]);
  const all = Object.entries(Object.getOwnPropertyDescriptors(value));
  const isData = all.every(([, { get, value: item }]) => !get && typeof item !== "function");
  const isModule = types.isModuleNamespaceObject(value) || "__esModule" in value;
  return all.flatMap(([name]) =>
    (isData && !isModule) || words.has(name) ? [[name, read(value, name)]] : [],
  );
}

export async function fingerprintOf(root: object): Promise<Fingerprint> {
  const { inspect, close } = await openInspector();
  const code = createHash("sha256");
  const data = createHash("sha256");
  const secrets = secretsAmong(Object.keys(process.env));
  const seen = new Map<object, Set<unknown>>();
  const files = new Set<string>();
  const queue: [name: string, value: unknown, words: Set<string>][] = [["", root, new Set()]];
  let isWhole = true;

  /** Queues what a function of the user's closes over, and says whether it is theirs. */
  async function addFunction(value: object): Promise<boolean> {
    const text = Function.prototype.toString.call(value);
    code.update(`${text}\0`);
    const { url = "", scopes } = await inspect(value);
    if (url.startsWith("node:")) return true;
    if (!url || url.includes("node_modules")) return false;

    files.add(url.startsWith("file:") ? fileURLToPath(url) : url);
    const words = new Set(text.match(WORD));
    if (words.has("import") || words.has("require")) isWhole = false;
    for (const word of words) {
      const scope = scopes.find(({ object }) => Object.hasOwn(object, word));
      if (scope) queue.push([word, read(scope.object, word), words]);
    }
    return true;
  }

  try {
    // A loop over an array also reaches what is added during it.
    for (const [name, value, words] of queue) {
      if (queue.length > MOST_VALUES) return { ...digests(), isWhole: false };
      if (Object(value) !== value || types.isRegExp(value) || types.isDate(value) || value instanceof URL) {
        const text = types.isDate(value) ? String(Number(value)) : String(value);
        // A new key makes no new version.
        if (!secrets.includes(text)) data.update(`${name}\0${typeof value}\0${text}\0`);
        continue;
      }

      const object = value as object;
      // An object is read again for another function, which may name other members.
      const reader = typeof object === "function" ? undefined : words;
      if (seen.get(object)?.has(reader)) continue;
      seen.set(object, (seen.get(object) ?? new Set()).add(reader));

      const isOwn =
        typeof object === "function"
          ? await addFunction(object)
          : isPlain(object) || (await isOwnInstance(object));
      if (!isOwn) isWhole = false;
      if (isOwn && typeof object !== "function")
        for (const [key, item] of membersOf(object, words)) queue.push([key, item, words]);
    }
    return { ...digests(), isWhole };
  } finally {
    close();
  }

  /** Its class counts as code. Private fields cannot be read, so it is never wholly seen. */
  async function isOwnInstance({ constructor }: object): Promise<boolean> {
    isWhole = false;
    const { url = "" } = typeof constructor === "function" ? await inspect(constructor) : {};
    const isOwn = !!url && !/^node:|node_modules/.test(url);
    if (isOwn) queue.push(["", constructor, new Set()]);
    return isOwn;
  }

  function digests() {
    return {
      code: code.digest("hex").slice(0, 12),
      data: data.digest("hex").slice(0, 12),
      files: [...files],
    };
  }
}
