// esbuild's options for what runs on Node, in the command line and in the editor's extension.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

/** A generated grammar has its own text, and the place of each expression there. Only a fault in the grammar would show them. */
const GRAMMAR_TEXT = /\{"(?:source":"(?:[^"\\]|\\.)*"|sourceInterval":\[\d+,\d+\])\}/g;

/** Leaves out what Ohm would set up at every start and never use. */
export const leanOhm = {
  name: "lean Ohm",
  setup(bundler) {
    bundler.onLoad({ filter: /(?:\.ohm-bundle|built-in-rules)\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(GRAMMAR_TEXT, "null"),
    }));
    bundler.onResolve({ filter: /^\.\/unicode\.js$/ }, ({ importer }) =>
      importer.includes("ohm-js") ? { path: resolve("scripts/ohm-unicode.js") } : undefined,
    );
  },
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
