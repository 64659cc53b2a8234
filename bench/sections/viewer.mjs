import { statSync } from "node:fs";
import { join } from "node:path";
import { score } from "../../dist/workflows/score.js";
import { Workspace } from "../../dist/workflows/workspace.js";
import { browserPath, launchBrowser, NO_BROWSER, settled, startViewer } from "../../test/support/browser.mjs";
import { evalhist, freshDatabase, METRICS, row, scratch, workload } from "../measure.mjs";

const HISTORIES = [
  { name: "1,000 runs of 200 samples", samples: 200, nights: 1000 },
  { name: "4 runs of 100,000 samples", samples: 100_000, nights: 4 },
];

const VIEWS = {
  overview: "",
  suite: "suite?suite=bench",
  run: "run?run=latest",
  "run, searched and sorted": "run?run=latest&search=perhaps&sort=rouge-l",
  diff: "diff?a=baseline&b=latest",
  sample: "sample?suite=bench&sample=s7",
};

/** From opening a view's address until all of it is drawn, each time on a new server that has nothing cached. */
export default async function* viewer() {
  if (browserPath === undefined) {
    console.error(`The viewer was left out: ${NO_BROWSER}.`);
    return;
  }
  const browser = await launchBrowser();
  try {
    for (const { name, samples, nights } of HISTORIES) {
      const db = await storedHistory(samples, nights);
      for (const [view, address] of Object.entries(VIEWS)) {
        const times = [];
        for (let round = 0; round < 3; round += 1) times.push(await timeToDraw(browser, db, address));
        yield row(`\`view\`, ${view}, ${name}`, times.sort((a, b) => a - b)[1], "ms", 1000);
      }
      const out = join(scratch, "report.html");
      const timed = evalhist(["view", "--out", out, "--with-text", "--db", db]);
      yield row(`\`view --out --with-text\`, ${name}`, statSync(out).size / 1e6, "MB", undefined, timed);
    }
  } finally {
    await browser.close();
  }
}

async function storedHistory(samples, nights) {
  const db = freshDatabase("viewer");
  const { dataset, night } = workload(samples, Math.min(nights, 100));
  await Workspace.use({ db }, async (workspace) => {
    for (let number = 0; number < nights; number += 1) {
      const at = new Date(Date.UTC(2023, 0, 1 + number)).toISOString();
      await score(workspace, { outputs: night(1 + (number % 100)), dataset, metrics: METRICS, suite: "bench", at });
    }
  });
  evalhist(["baseline", "set", "latest~1", "--db", db]);
  return db;
}

async function timeToDraw(browser, db, address) {
  const [{ url, stop }, page] = await Promise.all([startViewer(db), browser.newPage()]);
  try {
    const start = performance.now();
    await page.goto(`${url}#/${address}`);
    await settled(page);
    const time = performance.now() - start;
    if ((await page.getByRole("alert").count()) > 0) throw new Error(await page.getByRole("alert").textContent());
    return time;
  } finally {
    await Promise.all([page.close(), stop()]);
  }
}
