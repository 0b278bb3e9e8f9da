// Measures the export in headless Chromium, and prints one JSON object: node bench.js [REPEATS]

import { LAPTOP, launch, newTab, SMALL } from "./browser.js";
import { click, eventually, openTab, sliders, started, status, until, watchFrames } from "./lab.js";
import { native } from "./native.js";
import { gzippedBytes, serveGzippedLab, serveLab } from "./site.js";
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

/** Seconds for a study of Pong with 8 seeds of 500,000 episodes, from the key that opens its tab until the last frame. */
async function longStudy() {
  const { page, rest } = await open(SMALL);
  const scene = native("scenes", "pong").replace(/(?<!\/\/.*)episodes: \d+/, "episodes: 500000").replace(/^ *world:/m, "seeds: 8, $&");
  const times = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    await dropFile(page, `${repeat}.ron`, scene);
    await until(page, (now) => now.notice === `Opened ${repeat}.ron`);
    await page.keyboard.press("Escape");
    await openTab(page, "Study");
    times.push((await rest()).seconds);
    if ((await status(page)).study?.running) throw new Error("The lab stopped drawing before the study was done");
    await openTab(page, "Stage");
  }
  await page.context().close();
  return Number(median(times).toFixed(2));
}

/** Seconds from the request until the lab is on show, with an empty cache, on a line of 10 Mbit/s and 40 ms there and back. */
async function firstFrame() {
  const host = await serveGzippedLab();
  const times = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const { page } = await newTab(browser, [host.url], LAPTOP);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Network.enable");
    await devtools.send("Network.emulateNetworkConditions", { offline: false, latency: 40, downloadThroughput: 10e6 / 8, uploadThroughput: -1 });
    await page.addInitScript(`window.shown = new Promise((resolve) => {
      const note = () => document.getElementById("cover")?.hidden && resolve(performance.now());
      new MutationObserver(note).observe(document, { subtree: true, attributeFilter: ["hidden"] });
    })`);
    await page.goto(host.url, { waitUntil: "commit" });
    times.push(Number(await page.evaluate("shown")) / 1000);
    await page.context().close();
  }
  host.close();
  return Number(median(times).toFixed(2));
}

const figures = {
  browser: `Chromium ${browser.version()}, software rendering`,
  gzipped_bytes: gzippedBytes(),
  first_frame_seconds: await firstFrame(),
  steps_a_second: {
    // The lesson names Sarsa, so it goes with that agent.
    cliff: await trainingRate(native("scenes", "cliff").replace(/^ *\(name: "sarsa".*\n|^ {4}lesson: \(\n[^]*?^ {4}\),\n/gm, ""), 5_000_000),
    pong: await trainingRate(native("scenes", "pong"), 500_000),
    "mountain-car": await trainingRate(native("scenes", "mountain-car"), 150_000),
  },
  pong_study: await study(),
  long_study_seconds: await longStudy(),
};
console.log(JSON.stringify(figures, null, 2));
await browser.close();
site.close();
