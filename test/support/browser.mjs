// Shared by the viewer's tests and its benchmark.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../dist/bin/evalhist.cjs", import.meta.url));

export const NO_BROWSER = "no Chromium on PATH or in EVALHIST_BROWSER";

export const browserPath =
  process.env.EVALHIST_BROWSER ||
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

export async function launchBrowser() {
  if (browserPath === undefined) throw new Error(`There is ${NO_BROWSER}. Run .ci/browser to install it.`);
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath: browserPath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Starts `evalhist view` on a free port. `stop` resolves to its exit code. */
export async function startViewer(db, words = []) {
  const child = spawn(process.execPath, [CLI, "view", ...words, "--db", db, "--port", "0"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exit = once(child, "exit").then(([code]) => code);
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), exit.then(() => [])]);
  if (url === undefined) throw new Error(`evalhist view exited with ${await exit}`);
  const stop = () => {
    child.kill("SIGINT");
    return exit;
  };
  return { url, stop };
}

/** Waits until the page shows `selector` and is loading nothing. */
export function settled(page, selector = "h1") {
  return page.waitForFunction(
    (wanted) => document.querySelector(wanted) !== null && document.querySelector('[aria-busy="true"]') === null,
    selector,
  );
}
