import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { SMALL } from "./browser.js";
import { click, eventually, openTab, sliders, started, status, train, until } from "./lab.js";
import { trainedRuns } from "./native.js";
import { site, visit } from "./suite.js";

/** Tall enough to show the settings under any lesson. */
const TALL = { viewport: { width: 880, height: 1100 } };

test("a copied link restores an edited experiment for another visitor, and so does reloading", async (test) => {
  const page = await visit(test, "#scene=pong&seed=7", { ...TALL, permissions: ["clipboard-read"] });
  const rails = await sliders(page);
  const longest = rails.reduce((best, rail) => (rail.right - rail.left > best.right - best.left ? rail : best));
  await click(page, (longest.left + longest.right) / 2, longest.y);
  await eventually(() => page.url(), (url) => url.includes("data="));
  const edited = await train(page);
  assert.notDeepEqual(edited.runs, trainedRuns("pong", "--seed", "7"));

  await page.keyboard.press("l");
  await until(page, (now) => now.notice?.startsWith("Link copied"));
  const link = await eventually(() => page.evaluate(() => navigator.clipboard.readText()), Boolean);
  assert.ok(link.startsWith(`${site.url}#scene=pong&`), link);
  assert.equal(page.url(), link);

  const other = await visit(test, new URL(link).hash);
  assert.equal((await status(other)).seed, "7");
  assert.deepEqual((await train(other)).runs, edited.runs);
  await other.reload();
  await started(other);
  assert.deepEqual((await train(other)).runs, edited.runs);
});

test("where the clipboard is refused, the link is shown for copying and the lab does not claim otherwise", async (test) => {
  const page = await visit(test, "#scene=cliff");
  await page.evaluate(() => {
    document.execCommand = () => false;
    Object.defineProperty(navigator, "clipboard", { value: undefined });
  });
  await page.keyboard.press("l");
  await page.waitForSelector("#copy[open]");
  assert.ok((await page.inputValue("#copy-text")).startsWith(`${site.url}#scene=cliff&v=1&data=`));
  assert.equal((await status(page)).notice, null);
  await page.keyboard.press("Escape");
  await page.waitForSelector("#lab:focus");
});

test("a damaged link opens the lab with a message, and the lab follows the address", async (test) => {
  const whole = (await readFile(new URL("../files/samples/link-v1.txt", import.meta.url), "utf8")).trim();
  const page = await visit(test, `#${whole.slice(0, -40)}`);
  assert.match((await status(page)).notice ?? "", /this link: it is damaged/);
  const pong = await train(page);
  assert.equal(pong.scene, "pong");

  await page.goto(`${site.url}#scene=Taxi&seed=3`);
  // The title is watched, since asking for the status would itself wake the lab.
  await eventually(() => page.title(), (title) => title.startsWith("taxi"));
  assert.equal((await status(page)).seed, "3");
  await page.goto(`${site.url}#scene=pnog`);
  assert.equal((await until(page, (now) => now.notice?.includes("pong"))).scene, "taxi");
  await page.goto(`${site.url}#scene=pong`);
  assert.deepEqual((await until(page, (now) => now.scene === "pong")).runs, pong.runs);
});

test("a map is painted by keyboard, and its link opens when it is pasted", async (test) => {
  const clipboard = { ...SMALL, permissions: ["clipboard-read", "clipboard-write"] };
  const page = await visit(test, "#scene=key-door", clipboard);
  await openTab(page, "Map");
  for (const key of ["Control+ArrowDown", "ArrowDown", "Shift+ArrowRight", "l"]) await page.keyboard.press(key);
  await until(page, (now) => now.notice?.startsWith("Link copied"));
  const painted = await train(page);
  assert.notDeepEqual(painted.runs, trainedRuns("key-door"));

  const other = await visit(test, "", clipboard);
  await other.evaluate((text) => navigator.clipboard.writeText(text), `Try this: ${new URL(page.url()).hash}.`);
  await other.keyboard.press("Control+v");
  await until(other, (now) => now.scene === "key-door");
  assert.deepEqual((await train(other)).runs, painted.runs);
});
