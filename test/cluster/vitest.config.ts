import { defineConfig } from "vitest/config";

// These tests need root, Slurm and MPI, so `npm test` leaves them out.
export default defineConfig({
  test: {
    include: ["test/cluster/*.test.ts"],
    globalSetup: "test/cli/build.ts",
    // Each file has a cluster of its own, which fills the machine.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
