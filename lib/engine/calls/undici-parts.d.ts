// The package's index also loads its fetch, cache and mocks, which take a tenth of a small run's time.
declare module "undici/lib/dispatcher/agent.js" {
  export { Agent as default } from "undici";
}

declare module "undici/lib/core/connect.js" {
  export { buildConnector as default } from "undici";
}

declare module "undici/lib/interceptor/decompress.js" {
  import { interceptors } from "undici";
  export default interceptors.decompress;
}
