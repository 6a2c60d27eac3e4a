#!/usr/bin/env node
// CommonJS, because Node starts it sooner than a module.
const dist = require("node:path").join(__dirname, "..", "dist");
// Left to end by itself, Node would wait for optimised code that nothing needs any more, and free the heap piece by piece.
require(`${dist}/launch.cjs`)
  .launch(dist, process.argv.slice(2))
  .then(() => process.exit());
