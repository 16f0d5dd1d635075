import type { NextConfig } from "next";

// scripts/build.js compiles this to next.config.mjs, which Next.js reads in its place. Build again after a change.
const config: NextConfig = {
  poweredByHeader: false,
  // lib/server/compress.ts does this.
  compress: false,
  // `npm run typecheck` does this; a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  // Left outside the build, a package is reached by a link, which `npm pack` drops. The log uses no worker thread.
  transpilePackages: ["pino"],
  turbopack: { root: import.meta.dirname, resolveAlias: { "thread-stream": "./scripts/unused.cjs" } },
};

export default config;
