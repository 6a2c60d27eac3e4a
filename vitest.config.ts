import { configDefaults, defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    globalSetup: "test/cli/build.ts",
    testTimeout: 60_000,
    exclude: [...configDefaults.exclude, "test/vscode/**", "test/browser/**", "test/install/**"],
  },
});
