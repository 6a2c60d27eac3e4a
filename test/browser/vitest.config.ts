import { defineConfig } from "vitest/config";

// The limits are only there to end a test that hangs.
function project(browser: string, include: string[]) {
  const limits = { testTimeout: 180_000, hookTimeout: 180_000, expect: { poll: { timeout: 90_000 } } };
  return { test: { name: browser, provide: { browser }, include, fileParallelism: false, ...limits } };
}

export default defineConfig({
  test: {
    globalSetup: "test/cli/build.ts",
    projects: [
      project("chromium", ["test/browser/*.test.ts"]),
      project("firefox", ["test/browser/playground*.test.ts", "test/browser/report.test.ts"]),
    ],
  },
});
