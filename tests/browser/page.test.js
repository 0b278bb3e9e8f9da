import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { PHONE, SMALL } from "./browser.js";
import { blocked, drawn, eventually, sliders, status, until, watchFrames } from "./lab.js";
import { native, trainedRuns } from "./native.js";
import { DIST, gzippedBytes } from "./site.js";
import { blankTab, site, visit } from "./suite.js";
import { swipe } from "./touch.js";
import { dropFile } from "./uploads.js";

/** @param {import("playwright-core").Page} page */
const canvasSize = (page) => page.$eval("canvas", (canvas) => `${canvas.width}x${canvas.height}`);
/** @param {import("playwright-core").Page} page */
const explanation = (page) => page.waitForSelector("#reload").then(() => page.innerText("#cover"));

test("the export is at most 5.0 MB gzipped", () => {
  const bytes = gzippedBytes();
  assert.ok(bytes <= 5_000_000, `it is ${bytes} bytes`);
});

test("a failure is explained", async (test) => {
  /** @type {[string, RegExp, (page: import("playwright-core").Page) => Promise<unknown>][]} */
  const failures = [
    ["no WebGL2", /needs WebGL2/, (page) => page.addInitScript("HTMLCanvasElement.prototype.getContext = () => null")],
    ["no WebAssembly", /needs WebAssembly/, (page) => page.addInitScript("delete window.WebAssembly")],
    ["no SIMD", /needs a newer browser/, (page) => page.addInitScript("WebAssembly.validate = () => false")],
    ["no connection", /could not be downloaded/, (page) => page.route("**/*.wasm", (route) => route.abort())],
    ["a missing file", /answered 404/, (page) => page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }))],
    ["a cut file", /could not be downloaded/, (page) => page.route("**/*.wasm", (route) => route.fulfill({ body: "\0asm\x01\0\0\0" }))],
    ["a missing script", /upload the whole dist/, (page) => page.route("**/bridge.js", (route) => route.abort())],
  ];
  for (const [name, words, cause] of failures) {
    await test.test(name, async (test) => {
      const { page } = await blankTab(test);
      await cause(page);
      await page.goto(site.url);
      assert.match(await explanation(page), words);
    });
  }
  await test.test("a lost context", async (test) => {
    const page = await visit(test);
    await page.$eval("canvas", (canvas) => canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext());
    assert.match(await explanation(page), /took the graphics away/);
  });
  await test.test("opening it from a folder", async (test) => {
    const { page } = await blankTab(test);
    await page.goto(pathToFileURL(`${DIST}/index.html`).href);
    assert.match(await explanation(page), /from a folder/);
  });
});

test("the page", async (test) => {
  const page = await visit(test, "", { ...SMALL, colorScheme: "dark" });

  await test.test("follows the system's theme", async () => {
    const scheme = () => page.evaluate(() => document.documentElement.style.colorScheme);
    assert.equal(await scheme(), "dark");
    await page.emulateMedia({ colorScheme: "light" });
    await eventually(scheme, (scheme) => scheme === "light");
  });

  await test.test("draws nothing while idle, but wakes for a dropped file", async () => {
    const rest = await watchFrames(page);
    await page.keyboard.press("v");
    await rest();
    await dropFile(page, "mine.ron", native("scenes", "cliff"));
    // The title is watched, since asking for the status would itself wake the lab.
    await eventually(() => page.title(), (title) => title.startsWith("mine.ron"));
  });

  await test.test("follows the browser's size, up to a cap", async () => {
    for (const [width, height, size] of /** @type {const} */ ([[500, 300, "500x300"], [10240, 240, "5120x120"], [320, 480, "320x480"]])) {
      await page.setViewportSize({ width, height });
      await eventually(() => canvasSize(page), (now) => now === size);
      assert.deepEqual(await page.locator("canvas").boundingBox(), { x: 0, y: 0, width, height });
    }
  });

  await test.test("blocks only the lab's keys", async () => {
    const theirs = ["F5", "F12", "Control+r", "Control+l", "Control+f", "Alt+ArrowLeft", "Meta+ArrowRight"];
    const ours = ["ArrowDown", "Control+s", "Control+=", "Meta+Shift+ArrowRight"];
    assert.deepEqual(await blocked(page, page, [...theirs, ...ours]), ours);
    await page.keyboard.press("Tab");
    await page.waitForSelector("#lab:not(:focus)");
  });

  await test.test("knows its chords on a keyboard without Latin letters", async () => {
    await page.focus("#lab");
    const presses = await page.evaluateHandle(() => {
      const presses = /** @type {KeyboardEvent[]} */ ([]);
      addEventListener("keydown", (event) => presses.push(event));
      return presses;
    });
    const devtools = await page.context().newCDPSession(page);
    for (const [key, code] of [["ы", "KeyS"], ["к", "KeyR"]]) {
      await devtools.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, code, modifiers: 2 });
    }
    assert.deepEqual(await presses.evaluate((all) => all.map((press) => press.defaultPrevented)), [true, false]);
  });

  await test.test("lets Tab walk the lab's controls after Enter", async () => {
    await page.focus("#lab");
    assert.deepEqual(await blocked(page, page, ["Enter", "Tab", "Escape", "Shift+Tab"]), ["Tab"]);
  });
});

test("a phone gets all its pixels, and works by touch", async (test) => {
  const page = await visit(test, "#scene=gridworld", PHONE);
  assert.equal(await canvasSize(page), "1170x2532");
  await page.touchscreen.tap(80, 817);
  assert.deepEqual((await until(page, (now) => now.trained)).runs, trainedRuns("gridworld"));
});

test("a finger scrolls to the settings, and a phone's keyboard types in them", async (test) => {
  const page = await visit(test, "#scene=gridworld", { ...PHONE, deviceScaleFactor: 1 });
  const scroll = () => swipe(page, [6], 700, 300).then(() => sliders(page));
  await eventually(scroll, (rails) => rails.length > 1);
  const settled = { y: NaN };
  await eventually(() => sliders(page), ([alpha]) => settled.y === (settled.y = alpha.y));
  await page.touchscreen.tap(335, settled.y);
  await page.waitForSelector("#keyboard:focus");
  await page.keyboard.insertText("0.255");
  await page.keyboard.press("Backspace");
  await drawn(page);
  await page.keyboard.press("Enter");
  await page.waitForSelector("#lab:focus");
  assert.equal((await status(page)).scene, "gridworld");
  await page.keyboard.press(".");
  await page.touchscreen.tap(80, 817);
  assert.deepEqual((await until(page, (now) => now.trained)).runs, trainedRuns("gridworld", "--alpha", "0.25"));
});
