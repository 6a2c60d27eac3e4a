import { defineConfig } from "vitest/config";

// These tests fetch packages from the registry, so `npm test` leaves them out.
export default defineConfig({ test: { include: ["test/install/*.test.ts"], testTimeout: 600_000, hookTimeout: 1_800_000 } });
