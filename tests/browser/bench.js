// Measures the export in headless Chromium, and prints one JSON object: node bench.js [REPEATS]

import { launch, newTab, SMALL } from "./browser.js";
import { click, eventually, openTab, sliders, started, status, until, watchFrames } from "./lab.js";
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
  return { page, rest: await watchFrames(page) };
}

/**
 * Steps a second at Max speed, over all agents and by the clock, drawing included.
 * @param {string} scene The text of a scene file.
 * @param {number} episodes Enough to take some seconds.
 */
async function trainingRate(scene, episodes) {
  const { page, rest } = await open(SMALL);
  await dropFile(page, "long.ron", scene.replace(/(?<!\/\/.*)episodes: \d+/, `episodes: ${episodes}`));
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
  await openTab(page, "Study");
  await rest();
  const times = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const before = page.url();
    await click(page, alpha.left + (repeat % 2 ? 25 : 50), alpha.y);
    times.push(await rest());
    await eventually(() => page.url(), (url) => url !== before);
  }
  await page.context().close();
  return { seconds: Number(median(times.map((time) => time.seconds)).toFixed(2)), frames: median(times.map((time) => time.count)) };
}

const figures = {
  browser: `Chromium ${browser.version()}, software rendering`,
  gzipped_bytes: gzippedBytes(),
  steps_a_second: {
    cliff: await trainingRate(native("scenes", "cliff").replace(/^ *\(name: "sarsa".*\n/m, ""), 5_000_000),
    pong: await trainingRate(native("scenes", "pong"), 500_000),
    "mountain-car": await trainingRate(native("scenes", "mountain-car"), 150_000),
  },
  pong_study: await study(),
};
console.log(JSON.stringify(figures, null, 2));
await browser.close();
site.close();
