import { defineConfig } from "vitest/config";

// One browser at a time. The limits are only there to end a test that hangs.
export default defineConfig({
  test: {
    globalSetup: "test/cli/build.ts",
    include: ["test/browser/*.test.ts"],
    fileParallelism: false,
    testTimeout: 180_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 90_000 } },
  },
});
