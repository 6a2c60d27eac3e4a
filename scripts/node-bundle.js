// esbuild's options for what runs on Node, in the command line and in the editor's extension.
import { resolve } from "node:path";

export const withoutUnicodeClasses = {
  name: "Ohm without Unicode classes",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/unicode\.js$/ }, ({ importer }) =>
      importer.includes("ohm-js") ? { path: resolve("scripts/ohm-unicode.js") } : undefined,
    ),
};

export const NODE_BUNDLE = {
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20.19",
  alias: Object.fromEntries(["ohm-js", "picocolors"].map((name) => [name, `./scripts/${name}.js`])),
  legalComments: "external",
  minifyWhitespace: true,
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
};
