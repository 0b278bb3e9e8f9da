// The export in the other two browser engines: npm run test:engines

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { eventually } from "./lab.js";
import { scenes, studiedRuns, trainedRuns } from "./native.js";
import { serveLab } from "./site.js";
import { drive, ENGINES } from "./webdriver.js";

/** @typedef {import("selenium-webdriver").WebDriver} Browser */

/** The colours of a key on a map, and of a state that is worth much. */
const [BRASS, TEAL] = [[255, 201, 51], [45, 181, 184]];

const site = await serveLab();
after(site.close);

/**
 * @param {Browser} browser
 * @param {(status: import("./lab.js").Status) => unknown} holds
 */
function until(browser, holds) {
  return eventually(() => /** @type {Promise<import("./lab.js").Status>} */ (browser.executeScript("return markovLab.status()")), holds);
}

/**
 * @param {Browser} browser
 * @param {string} key
 */
function press(browser, key) {
  return browser.actions().keyDown(key).keyUp(key).perform();
}

/**
 * How many pixels on screen are near a `colour`.
 * @param {Browser} browser
 * @param {number[]} colour
 * @returns {Promise<number>}
 */
async function count(browser, colour) {
  const inPage = async (/** @type {string} */ base64, /** @type {number[]} */ colour) => {
    const picture = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(picture.width, picture.height).getContext("2d"));
    pen.drawImage(picture, 0, 0);
    const { data } = pen.getImageData(0, 0, picture.width, picture.height);
    return data.filter((_, at) => at % 4 === 0 && colour.every((value, channel) => Math.abs(data[at + channel] - value) <= 20)).length;
  };
  return browser.executeScript(inPage, await browser.takeScreenshot(), colour);
}

/**
 * Opens the lab on a `scene`.
 * @param {Browser} browser
 * @param {string} scene
 */
async function open(browser, scene) {
  await browser.get("about:blank");
  await browser.get(`${site.url}#scene=${scene}&theme=light&view=full`);
  await eventually(() => browser.executeScript(`return Boolean(document.querySelector("#cover[hidden], #reload:not([hidden])"))`), Boolean);
  assert.equal(await browser.executeScript(`return document.querySelector("#cover:not([hidden])")?.innerText ?? ""`), "");
}

/** @param {Browser} browser */
async function train(browser) {
  await press(browser, ".");
  await press(browser, " ");
  return until(browser, (now) => now.trained);
}

for (const [name, engine] of Object.entries(ENGINES)) {
  test(name, async (test) => {
    const browser = await drive(test, engine);
    await browser.manage().window().setRect({ x: 0, y: 0, width: 640, height: 640 });

    await test.test("the stage is drawn, and training colours it", async () => {
      await open(browser, "key-door");
      await eventually(() => count(browser, BRASS), (pixels) => pixels > 20);
      const before = await count(browser, TEAL);
      await train(browser);
      await eventually(() => count(browser, TEAL), (pixels) => pixels > before + 1000);
    });

    await test.test("every scene trains to the same bits as the command line", async () => {
      await open(browser, "pong");
      for (const { name } of scenes()) {
        await browser.executeScript(`location.hash = "scene=${name}"`);
        await until(browser, (now) => now.scene === name);
        assert.deepEqual((await train(browser)).runs, trainedRuns(name), name);
      }
    });

    await test.test("workers give a study the command line's bits", async () => {
      await open(browser, "cliff");
      for (let { tab } = await until(browser, Boolean); tab !== "Study"; ) {
        await press(browser, "g");
        ({ tab } = await until(browser, (now) => now.tab !== tab));
      }
      assert.deepEqual((await until(browser, (now) => now.study?.running === false)).study?.runs, studiedRuns("cliff", 30));
    });
  });
}
