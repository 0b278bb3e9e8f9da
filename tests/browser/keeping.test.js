import assert from "node:assert/strict";
import { test } from "node:test";

import { drawn, eventually, openTab, started, status, train, until } from "./lab.js";
import { trainedRuns } from "./native.js";
import { blankTab, site, visit } from "./suite.js";
import { dropFile } from "./uploads.js";

/** @typedef {import("playwright-core").Page} Page */

/** @param {Page} page */
const asks = (page) => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
/** @param {Page} page */
const stored = (page) => page.evaluate(() => ({ ...localStorage }));

/**
 * Paints a wall in the gridworld, so many cells from its left edge.
 * @param {Page} page
 * @param {number} column
 */
async function paint(page, column) {
  await openTab(page, "Map");
  for (const key of [...Array(column).fill("ArrowRight"), "d"]) await page.keyboard.press(key);
  await drawn(page);
}

/**
 * @param {Page} page
 * @param {string} key
 * @param {string} slot
 */
async function goTo(page, key, slot) {
  await page.keyboard.press(key);
  await eventually(() => page.title(), (title) => title.startsWith(`${slot} `));
}

/** @param {Page} page */
async function reload(page) {
  await page.reload();
  await started(page);
}

/**
 * Another tab of the same visitor.
 * @param {Page} page
 * @param {string} fragment
 */
async function otherTab(page, fragment) {
  const other = await page.context().newPage();
  await other.goto(site.url + fragment);
  await started(other);
  return other;
}

test("a painted maze is kept", async (test) => {
  const page = await visit(test, "#scene=gridworld");
  await paint(page, 1);
  const maze = (await train(page)).runs;
  assert.notDeepEqual(maze, trainedRuns("gridworld"));
  assert.equal(await asks(page), false);

  await test.test("through a reload that comes before the address has followed", async () => {
    await eventually(() => page.url(), (url) => url.includes("data="));
    await page.evaluate(() => history.replaceState(history.state, "", "#scene=gridworld"));
    await reload(page);
    assert.deepEqual((await train(page)).runs, maze);
    await eventually(() => page.url(), (url) => url.includes("data="));
  });

  await test.test("through another scene, a reload, and leaving the site", async () => {
    await goTo(page, "1", "pong");
    await eventually(() => page.url(), (url) => url.endsWith("#scene=pong"));
    await reload(page);
    await page.goBack();
    await page.goForward();
    await started(page);
    await goTo(page, "6", "gridworld");
    assert.deepEqual((await train(page)).runs, maze);
  });

  await test.test("out of an embed's sight and reach", async () => {
    const before = await stored(page);
    const embed = await otherTab(page, "#scene=gridworld&embed");
    await embed.focus("#lab");
    assert.deepEqual((await train(embed)).runs, trainedRuns("gridworld"));
    await paint(embed, 2);
    await embed.close();
    assert.deepEqual(await stored(page), before);
  });

  await test.test("beside a link to the same scene, which is edited in another tab", async () => {
    const other = await otherTab(page, "#scene=gridworld&seed=5");
    assert.deepEqual((await train(other)).runs, trainedRuns("gridworld", "--seed", "5"));
    await paint(other, 2);
    await other.close();
    await reload(page);
    assert.deepEqual((await train(page)).runs, maze);
    await goTo(page, "1", "pong");
    await goTo(page, "[", "gridworld′");
    assert.equal((await status(page)).seed, "5");
  });
});

test("where storage fails, an edit is reported, and leaving asks until it is in a link", async (test) => {
  const failures = {
    "it is full": `Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError") }`,
    "may not use it": `Object.defineProperty(window, "localStorage", { get() { throw new DOMException("", "SecurityError") } })`,
  };
  for (const [cause, script] of Object.entries(failures)) {
    await test.test(cause, async (test) => {
      const { page, faults } = await blankTab(test);
      await page.addInitScript(script);
      await page.goto(`${site.url}#scene=gridworld&view=full`);
      await started(page);
      assert.equal(await asks(page), false);
      await paint(page, 1);
      await until(page, (now) => now.notice?.includes(cause));
      assert.equal(await asks(page), true);
      await page.keyboard.press("l");
      await eventually(() => asks(page), (asks) => !asks);
      assert.deepEqual(faults, []);
    });
  }
});

test("leaving asks about an open log", async (test) => {
  const page = await visit(test);
  await dropFile(page, "plant.csv", "state,action,reward,next_state\nworn,mend,1,worn\n");
  await until(page, (now) => now.tab === "Log");
  assert.equal(await asks(page), true);
});
