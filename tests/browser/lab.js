// Working the lab as a person would, and reading its status.

import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

import { PATIENCE_MS } from "./browser.js";

/**
 * @typedef {import("playwright-core").Page} Page
 * @typedef {Page | import("playwright-core").Frame} View
 * @typedef {import("../../web/status.js").Status} Status
 */

/** A busy worker brings a frame every 100 ms, so only a much longer pause shows that the lab has come to rest. */
const REST_MS = 1000;

/**
 * Waits until the lab is on show.
 * @param {View} view
 */
export async function started(view) {
  await view.waitForSelector("#cover[hidden], #reload:not([hidden])", { state: "attached" });
  assert.ok(await view.isHidden("#cover"), await view.innerText("#cover"));
}

/**
 * The status of the lab in `view`, or in the iframe that it holds.
 * @param {View} view
 * @returns {Promise<Status>}
 */
export function status(view) {
  const frame = ("frames" in view && view.frames().at(-1)) || view;
  return frame.evaluate(`new Promise((resolve, reject) => {
    markovLab.status().then(resolve);
    const giveUp = () => reject(new Error("The lab does not answer. " + document.getElementById("cover").innerText));
    setTimeout(giveUp, document.getElementById("reload").hidden ? ${PATIENCE_MS} : 0);
    addEventListener("error", giveUp, { once: true });
  })`);
}

/**
 * Asks again and again until the answer `holds`.
 * @template T
 * @param {() => Promise<T> | T} ask
 * @param {(answer: T) => unknown} holds
 */
export async function eventually(ask, holds) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const answer = await ask();
    if (holds(answer)) return answer;
    assert.ok(Date.now() < deadline, `${holds} never held. The last answer: ${JSON.stringify(answer)}`);
    await pause(100);
  }
}

/**
 * @param {View} view
 * @param {(status: Status) => unknown} holds
 */
export function until(view, holds) {
  return eventually(() => status(view), holds);
}

/**
 * Lets the lab draw what the input so far has changed. Each answer of status takes a frame.
 * @param {View} view
 */
export async function drawn(view) {
  for (let frame = 0; frame < 4; frame++) await status(view);
}

/**
 * Trains the scene on stage to the end, at full speed.
 * @param {Page} page
 */
export async function train(page) {
  await page.keyboard.press(".");
  await page.keyboard.press("Space");
  return until(page, (now) => now.trained);
}

/**
 * Goes to the next tab, and gives its name.
 * @param {Page} page
 */
export async function nextTab(page) {
  const { tab } = await status(page);
  await page.keyboard.press("g");
  return (await until(page, (now) => now.tab !== tab)).tab;
}

/**
 * Goes round the tabs as far as the one called `name`.
 * @param {Page} page
 * @param {string} name
 */
export function openTab(page, name) {
  return eventually(() => nextTab(page), (tab) => tab === name);
}

/**
 * Where the sliders' filled rails are on screen, from the top. The canvas has no elements, so they are found by colour.
 * @param {Page} page
 * @returns {Promise<{ left: number, right: number, y: number }[]>}
 */
export async function sliders(page) {
  await drawn(page);
  const png = await page.screenshot({ scale: "css" });
  return page.evaluate(async (base64) => {
    // The light theme's selection colour, from src/ui/theme.rs.
    const RAIL = [179, 178, 239];
    const picture = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const { width, height } = picture;
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d"));
    pen.drawImage(picture, 0, 0);
    const { data } = pen.getImageData(0, 0, width, height);
    const isRail = (/** @type {number} */ x, /** @type {number} */ y) =>
      RAIL.every((value, channel) => Math.abs(data[4 * (y * width + x) + channel] - value) <= 2);
    const rails = [];
    for (let y = 1; y < height - 1; y++) {
      const columns = [...Array(width).keys()].filter((x) => isRail(x, y) && isRail(x, y + 1) && !isRail(x, y - 1));
      const [left, right] = [columns[0], columns[columns.length - 1]];
      if (columns.length >= 6 && right - left < columns.length + 2) rails.push({ left, right, y: y + 1 });
    }
    return rails;
  }, png.toString("base64"));
}

/**
 * Clicks, with a frame between each part, as a hand does.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
export async function click(page, x, y) {
  await page.mouse.move(x, y);
  await drawn(page);
  await page.mouse.down();
  await status(page);
  await page.mouse.up();
  await drawn(page);
}

/**
 * Which of the `keys`, pressed on the canvas, the page keeps from the browser.
 * @param {Page} page
 * @param {View} view
 * @param {string[]} keys
 */
export async function blocked(page, view, keys) {
  // The last listener notes what the page did, and then keeps the browser from acting on the key.
  const watch = await view.evaluateHandle(() => {
    const watch = { presses: /** @type {boolean[]} */ ([]), end: new AbortController() };
    const note = (/** @type {KeyboardEvent} */ event) => {
      watch.presses.push(event.defaultPrevented);
      event.preventDefault();
    };
    addEventListener("keydown", note, { signal: watch.end.signal });
    return watch;
  });
  const found = [];
  for (const key of keys) {
    await page.keyboard.press(key);
    if (await watch.evaluate((watch) => watch.presses.splice(0).at(-1))) found.push(key);
  }
  await watch.evaluate((watch) => watch.end.abort());
  return found;
}

/**
 * Watches the lab's frames without asking for any. It gives a function that waits until the lab has stopped drawing,
 * and tells how many seconds and frames that took from the last press but Esc, and the seconds that the longest frame took.
 * @param {Page} page
 */
export async function watchFrames(page) {
  const frames = await page.evaluateHandle(() => {
    const frames = { first: 0, last: 0, count: 0, longest: 0, asked: new Set() };
    const [request, cancel] = [requestAnimationFrame, cancelAnimationFrame];
    window.requestAnimationFrame = (draw) => {
      const id = request((time) => {
        frames.asked.delete(id);
        const began = performance.now();
        draw(time);
        const last = performance.now();
        Object.assign(frames, { last, count: frames.count + 1, longest: Math.max(frames.longest, (last - began) / 1000) });
      });
      frames.asked.add(id);
      return id;
    };
    window.cancelAnimationFrame = (id) => {
      frames.asked.delete(id);
      cancel(id);
    };
    const begin = () => Object.assign(frames, { first: performance.now(), count: 0, longest: 0 });
    addEventListener("keydown", (event) => event.key === "Escape" || begin(), true);
    addEventListener("pointerdown", begin, true);
    return frames;
  });
  const read = () =>
    frames.evaluate(({ first, last, count, longest, asked }) => ({ seconds: (last - first) / 1000, count, longest, asked: asked.size, idleMs: performance.now() - last }));
  return () => eventually(read, ({ count, asked, idleMs }) => count > 0 && asked === 0 && idleMs > REST_MS);
}

/**
 * Opens a built-in scene, as a link to it does.
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
export async function openScene(page, name) {
  await page.evaluate((fragment) => void (location.hash = fragment), `scene=${name}`);
  return until(page, (now) => now.scene === name);
}
