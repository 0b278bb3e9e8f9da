import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { click, drawn, eventually, sliders, train, until } from "./lab.js";
import { trainedRuns } from "./native.js";
import { visit } from "./suite.js";

/** Tall enough to show the settings under the lesson. */
const TALL = { viewport: { width: 880, height: 1100 } };
/** From the left end of a slider's rail to the middle of its field. */
const TO_THE_FIELD = 156;

/**
 * Types into the field of α, the first slider, and presses no Enter.
 * @param {import("playwright-core").Page} page
 * @param {string} text
 */
async function typeAlpha(page, text) {
  const [rail] = await sliders(page);
  await click(page, rail.left + TO_THE_FIELD, rail.y);
  await page.keyboard.type(text);
  await drawn(page);
}

test("a half-typed value is in the file that Ctrl Shift S saves", async (test) => {
  const page = await visit(test, "#scene=gridworld", TALL);
  await typeAlpha(page, "0,3");
  const download = page.waitForEvent("download");
  await page.keyboard.press("Control+Shift+S");
  assert.match(await readFile(await (await download).path(), "utf8"), /alpha: 0\.3,/);
});

test("a half-typed value stays with its scene when another is clicked, and is in its link", async (test) => {
  const page = await visit(test, "#scene=gridworld", { ...TALL, permissions: ["clipboard-read"] });
  await typeAlpha(page, "0,3");
  // Pong is the first in the scene bar.
  await click(page, 260, 22);
  await until(page, (now) => now.scene === "pong");
  await page.keyboard.press("6");
  await until(page, (now) => now.scene === "gridworld");
  await page.keyboard.press("l");
  const link = await eventually(() => page.evaluate(() => navigator.clipboard.readText()), Boolean);

  const other = await visit(test, new URL(link).hash);
  assert.deepEqual((await train(other)).runs, trainedRuns("gridworld", "--alpha", "0.3"));
});

test("Esc cancels, and a value out of range is refused", async (test) => {
  const page = await visit(test, "#scene=gridworld", TALL);
  await typeAlpha(page, "0.9");
  await page.keyboard.press("Escape");
  await typeAlpha(page, "7");
  await page.keyboard.press("Enter");
  await until(page, (now) => now.notice?.includes("from 0 to 1"));
  await drawn(page);
  assert.deepEqual((await train(page)).runs, trainedRuns("gridworld"));
});
