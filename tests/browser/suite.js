// One browser and one host for a file of tests.

import assert from "node:assert/strict";
import { after } from "node:test";

import { launch, newTab, SMALL } from "./browser.js";
import { started } from "./lab.js";
import { serveLab } from "./site.js";

export const site = await serveLab();
const browser = await launch();
after(async () => {
  await browser.close();
  site.close();
});

/**
 * A tab that closes with the `test`.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {string[]} otherSites
 */
export async function blankTab(test, options = SMALL, otherSites = []) {
  const tab = await newTab(browser, [site.url, ...otherSites], options);
  test.after(() => tab.page.context().close());
  return tab;
}

/**
 * The lab, opened at `fragment`. The `test` fails on any error in the console, and on any request to elsewhere.
 * @param {import("node:test").TestContext} test
 * @param {string} fragment
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function visit(test, fragment = "", options = SMALL) {
  const { page, faults } = await blankTab(test, options);
  test.after(() => assert.deepEqual(faults, []));
  await page.goto(site.url + fragment);
  await started(page);
  return page;
}
