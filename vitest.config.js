import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const alias = { "@": fileURLToPath(new URL(".", import.meta.url)) };
const serverTests = "lib/{server,api,cli,platform}/**/*.test.ts";

export default defineConfig({
  test: {
    // One more than the cores that CI has, since some tests spend much of their time waiting.
    maxWorkers: 3,
    projects: [
      {
        resolve: { alias },
        test: {
          name: "unit",
          include: ["{lib,components}/**/*.test.ts", "scripts/**/*.test.js"],
          exclude: [serverTests],
          testTimeout: 60_000,
        },
      },
      {
        resolve: { alias },
        test: {
          name: "server",
          include: [serverTests],
          globalSetup: "lib/platform/testing/global-setup.ts",
          testTimeout: 240_000,
          hookTimeout: 240_000,
        },
      },
    ],
  },
});
