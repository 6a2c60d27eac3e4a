import { configDefaults, defineConfig } from "vitest/config";

/** These start many processes or search large models, and only run in `npm run test:long`. */
const SLOW = ["cli/batch", "cli/files", "cli/library", "cli/run", "cli/swarm", "models/answers", "robustness/surroundings"].map(
  (name) => `test/${name}.test.ts`,
);

export default defineConfig(({ mode }) => ({
  test: {
    globalSetup: "test/cli/build.ts",
    setupFiles: "test/after-file.ts",
    // Loading and warming up the compiler again for each file would cost more than most files take.
    isolate: false,
    maxWorkers: "100%",
    // Node parses these certificates at every start, and no command in these tests opens a TLS connection.
    env: { NODE_EXTRA_CA_CERTS: "" },
    testTimeout: 60_000,
    exclude: [
      ...configDefaults.exclude,
      "test/vscode/**",
      "test/browser/**",
      "test/install/**",
      "test/cluster/**",
      ...(mode === "long" ? [] : SLOW),
    ],
  },
}));
