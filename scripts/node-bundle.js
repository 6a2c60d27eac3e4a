// esbuild's options for what runs on Node, in the command line and in the editor's extension.
export const NODE_BUNDLE = {
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20.19",
  alias: Object.fromEntries(["assert", "ohm-js", "picocolors", "string-width"].map((name) => [name, `./scripts/${name}.js`])),
  legalComments: "external",
  minifyWhitespace: true,
  // yargs would open standard output as a stream, for a width that we always give it.
  define: { "import.meta.url": "bundleUrl", "process.stdout.columns": "undefined" },
  banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
};
