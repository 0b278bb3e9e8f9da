import assert from "node:assert/strict";
import { test } from "node:test";

import { LAPTOP, PHONE } from "./browser.js";
import { drawn, eventually, started, status, until } from "./lab.js";
import { trainedRuns } from "./native.js";
import { blankTab, site, visit } from "./suite.js";

/**
 * The lab as someone who has never chosen the full lab sees it.
 * @param {import("node:test").TestContext} test
 * @param {string} fragment
 * @param {import("playwright-core").BrowserContextOptions} options
 */
async function firstVisit(test, fragment, options) {
  const { page, faults } = await blankTab(test, { ...options, storageState: undefined });
  test.after(() => assert.deepEqual(faults, []));
  await page.goto(site.url + fragment);
  await started(page);
  return page;
}

test("a first visit has a moving stage, and the choice of the full lab outlasts a reload", async (test) => {
  const page = await firstVisit(test, "", LAPTOP);
  assert.equal((await status(page)).simple, true);
  const first = await page.screenshot();
  await eventually(async () => first.equals(await page.screenshot()), (same) => !same);
  await page.keyboard.press("f");
  await until(page, (now) => !now.simple);
  await page.reload();
  await started(page);
  assert.equal((await status(page)).simple, false);
});

test("on a phone the one button trains to the same bits as the command line", async (test) => {
  const page = await firstVisit(test, "#scene=cliff", { ...PHONE, deviceScaleFactor: 1 });
  await page.keyboard.press(".");
  await drawn(page);
  await page.touchscreen.tap(30, 825);
  assert.deepEqual((await until(page, (now) => now.trained)).runs, trainedRuns("cliff"));
});

test("a link can ask for either view", async (test) => {
  assert.equal((await status(await firstVisit(test, "#scene=cliff&view=full", LAPTOP))).simple, false);
  assert.equal((await status(await firstVisit(test, "#scene=cliff&embed", LAPTOP))).simple, false);
  assert.equal((await status(await visit(test, "#scene=cliff&embed&view=simple"))).simple, true);
});
