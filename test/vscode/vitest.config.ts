import { defineConfig } from "vitest/config";

// The limits are only there to end a test that hangs.
export default defineConfig({
  test: {
    globalSetup: "test/cli/build.ts",
    include: ["test/vscode/*.test.ts"],
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 90_000 } },
  },
});
