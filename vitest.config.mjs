import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { offlinePool } from "./tests/support/offline-pool.mjs";

const setupFiles = ["tests/support/cleanup.ts"];

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "node",
          include: ["tests/**/*.test.ts"],
          exclude: ["tests/editor/**"],
          pool: offlinePool,
          maxWorkers: Math.min(availableParallelism(), 4),
          globalSetup: "tests/support/install.mjs",
          setupFiles,
          testTimeout: 60_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: "editor",
          // `npm run bench` borrows the editor.
          include: [process.env.BENCH_SKILLS ? "bench/editor.run.ts" : "tests/editor/**/*.test.ts"],
          pool: offlinePool,
          setupFiles,
          globalSetup: ["tests/support/editor/setup.ts", "tests/support/install.mjs"],
          // An editor keeps two cores busy, so they run one at a time, after the other tests.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 180_000,
          hookTimeout: 300_000,
          expect: { poll: { timeout: 30_000, interval: 200 } },
        },
      },
    ],
  },
});
