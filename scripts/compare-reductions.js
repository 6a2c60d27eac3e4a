// node scripts/compare-reductions.js [--first SEED] [--small MODELS] [--large MODELS] [--symmetric MODELS]
//   [--engines MODELS_OF_EACH_KIND] [--theme NAME] [--bail]
// Runs test/reduce/long-run.ts as a bundle, which is several times as fast as under the test runner.
import { runBundled } from "./run-bundled.js";

// Each model's code runs too briefly to be worth optimising.
const flags = [
  "--liftoff-only",
  "--wasm-lazy-compilation",
  "--wasm-lazy-validation",
  "--single-threaded-gc",
  "--max-semi-space-size=64",
];
runBundled({ run: "test/reduce/long-run.ts", worker: "src/node/worker.ts" }, flags);
