// Measures the export in headless Chromium, and prints one JSON object: node bench.js [REPEATS]

import { launch, newTab, SMALL } from "./browser.js";
import { eventually, sliders, started, status, until } from "./lab.js";
import { native } from "./native.js";
import { gzippedBytes, serveLab } from "./site.js";
import { dropFile } from "./uploads.js";

const repeats = Number(process.argv[2] ?? 3);
if (!Number.isInteger(repeats) || repeats < 1) throw new Error("Usage: node bench.js [REPEATS]");
const [site, browser] = [await serveLab(), await launch()];

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * @param {import("playwright-core").BrowserContextOptions} options
 */
async function open(options) {
  const { page } = await newTab(browser, [site.url], options);
  await page.goto(`${site.url}#scene=pong`);
  await started(page);
  // Every frame ends by telling the page its title, so this sees frames without asking for any.
  const frames = await page.evaluateHandle(() => {
    const frames = { first: 0, last: 0, count: 0 };
    Object.defineProperty(document, "title", { get: () => ((frames.last = performance.now()), frames.count++, ""), set() {} });
    for (const type of ["keydown", "pointerdown"]) {
      addEventListener(type, () => Object.assign(frames, { first: performance.now(), count: 0 }), true);
    }
    return frames;
  });
  /** The seconds and frames from the last press until the lab stopped drawing. */
  const rest = async () => {
    const read = () => frames.evaluate(({ first, last, count }) => ({ seconds: (last - first) / 1000, count, idle: performance.now() - last }));
    return eventually(read, ({ count, idle }) => count > 0 && idle > 2000);
  };
  return { page, rest };
}

/**
 * Steps a second at Max speed, over all agents and by the clock, drawing included.
 * @param {string} scene
 * @param {number} episodes Enough to take some seconds.
 */
async function trainingRate(scene, episodes) {
  const { page, rest } = await open(SMALL);
  await dropFile(page, "long.ron", native("scenes", scene).replace(/episodes: \d+/, `episodes: ${episodes}`));
  await until(page, (now) => now.notice === "Opened long.ron");
  await page.keyboard.press("Escape");
  const rates = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    for (const key of ["x", ".", "Space"]) await page.keyboard.press(key);
    const { seconds } = await rest();
    const { runs, trained } = await status(page);
    if (!trained) throw new Error("The lab stopped drawing before it had trained");
    rates.push(runs.reduce((sum, run) => sum + run.steps, 0) / seconds);
  }
  await page.context().close();
  return Math.round(median(rates));
}

/** From a press on the α slider in Pong's Study tab until the lab stops drawing, just after its bands are complete. */
async function study() {
  const { page, rest } = await open({ viewport: { width: 880, height: 900 } });
  const [alpha] = await sliders(page);
  for (let tab = "Stage"; tab !== "Study"; ) {
    await page.keyboard.press("g");
    ({ tab } = await until(page, (now) => now.tab !== tab));
  }
  await rest();
  const times = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const before = page.url();
    await page.mouse.click(alpha.left + (repeat % 2 ? 25 : 45), alpha.y);
    await eventually(() => page.url(), (url) => url !== before);
    times.push(await rest());
  }
  await page.context().close();
  return { seconds: Number(median(times.map((time) => time.seconds)).toFixed(2)), frames: median(times.map((time) => time.count)) };
}

const figures = {
  browser: `Chromium ${browser.version()}, software rendering`,
  gzipped_bytes: gzippedBytes(),
  steps_a_second: { pong: await trainingRate("pong", 1_000_000), "mountain-car": await trainingRate("mountain-car", 150_000) },
  pong_study: await study(),
};
console.log(JSON.stringify(figures, null, 2));
await browser.close();
site.close();
