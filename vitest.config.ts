import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    // The real installs take minutes, so only .ci/nodes asks for them.
    include: [mode === "install" ? "test/install.slow.ts" : "test/**/*.test.ts"],
    setupFiles: ["test/support/seed.ts"],
    testTimeout: 120_000,
  },
}));
