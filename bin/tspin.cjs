#!/usr/bin/env node
// CommonJS, because Node starts it sooner than a module.
const dist = require("node:path").join(__dirname, "..", "dist");
require(`${dist}/launch.cjs`).launch(dist, process.argv.slice(2));
