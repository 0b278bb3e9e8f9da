import assert from "node:assert/strict";
import { test } from "node:test";

import { blocked, click, drawn, eventually, openTab, sliders, started, status, train, until } from "./lab.js";
import { trainedRuns } from "./native.js";
import { servePost } from "./site.js";
import { blankTab, site } from "./suite.js";
import { swipe } from "./touch.js";

test("an embed runs in another site's iframe, and leaves that page alone", async (test) => {
  const post = await servePost(`<!doctype html><link rel="icon" href="data:,"><body style="margin: 0; height: 4000px">
    <iframe src="${site.url}#scene=cliff&embed&theme=dark" sandbox="allow-scripts allow-same-origin allow-downloads allow-popups"
      style="width: 480px; height: 400px; border: 0"></iframe>`);
  test.after(post.close);
  const { page, faults } = await blankTab(test, { viewport: { width: 520, height: 440 }, hasTouch: true }, [post.url]);
  await page.goto(post.url);
  const embed = page.frames()[1];
  await started(embed);
  const scrolled = () => page.evaluate(() => scrollY);
  const toTop = () => eventually(() => page.evaluate(() => (scrollTo(0, 0), new Promise(requestAnimationFrame))).then(scrolled), (y) => y === 0);

  await test.test("it does not take the focus", async () => {
    assert.equal((await status(embed)).embed, true);
    assert.equal(await page.evaluate(() => document.activeElement?.tagName), "BODY");
  });

  await test.test("its Train button trains, and the page can ask how that went", async () => {
    await click(page, 90, 343);
    await page.keyboard.press(".");
    await until(embed, (now) => now.trained);
    const answer = await page.evaluate(() => new Promise((resolve) => {
      addEventListener("message", (event) => resolve(event.data.markovLab));
      frames[0].postMessage("markov-lab:status", "*");
    }));
    assert.deepEqual(answer.runs, trainedRuns("cliff"));
  });

  await test.test("it keeps to its scene, and leaves F5 to the browser", async () => {
    assert.deepEqual(await blocked(page, embed, ["1", "]", "F5", "Control+r", "Control+o", "PageDown"]), ["1", "]"]);
    await page.keyboard.press("x");
    assert.equal((await until(embed, (now) => !now.trained)).scene, "cliff");
  });

  await test.test("it links to the same experiment in the full lab", async () => {
    assert.equal(await embed.getAttribute("#full-lab", "href"), `${site.url}#scene=cliff&view=full`);
    assert.ok(await embed.isVisible("#full-lab"));
  });

  await test.test("a link that it may not copy is shown in a dialog, which Done closes", async () => {
    await embed.evaluate(() => (document.execCommand = () => false));
    await embed.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
    await page.keyboard.press("l");
    await embed.click("#copy button");
    await embed.waitForSelector("#lab:focus");
  });

  await test.test("it has the theme that its link names", async () => {
    assert.equal(await embed.evaluate(() => document.documentElement.style.colorScheme), "dark");
  });

  await test.test("two fingers scroll the lab", async () => {
    const heading = () => page.screenshot({ clip: { x: 20, y: 10, width: 400, height: 24 } });
    const before = await heading();
    await swipe(page, [5, 60], 250, 150);
    await eventually(async () => before.equals(await heading()), (same) => !same);
    assert.equal(await scrolled(), 0);
  });

  await test.test("a finger and the wheel scroll the page", async () => {
    await swipe(page, [240], 250, 150);
    await eventually(scrolled, (y) => y > 0);
    await toTop();
    await page.mouse.move(240, 100);
    await page.mouse.wheel(0, 1000);
    await eventually(scrolled, (y) => y >= 1000);
  });
  assert.deepEqual(faults, []);
});

test("a finger that scrolls the page from an embed's slider or map changes nothing", async (test) => {
  const post = await servePost(`<!doctype html><link rel="icon" href="data:,"><body style="margin: 0; height: 4000px">
    <iframe src="${site.url}#scene=gridworld&embed" style="width: 880px; height: 760px; border: 0"></iframe>`);
  test.after(post.close);
  const { page, faults } = await blankTab(test, { viewport: { width: 880, height: 760 }, hasTouch: true }, [post.url]);
  await page.goto(post.url);
  const embed = page.frames()[1];
  await started(embed);
  await embed.focus("#lab");
  await openTab(page, "Map");
  const [rail] = (await sliders(page)).filter((rail) => rail.left > 560);
  const [slider, map] = [{ x: rail.left + 4, y: rail.y }, { x: 282, y: 300 }];
  for (const { x, y } of [slider, map]) {
    await swipe(page, [x], y, y - 150);
    await eventually(() => page.evaluate(() => scrollY), (y) => y > 0);
    await eventually(() => page.evaluate(() => (scrollTo(0, 0), new Promise(requestAnimationFrame).then(() => scrollY))), (y) => y === 0);
  }
  await drawn(page);
  assert.deepEqual((await train(page)).runs, trainedRuns("gridworld"));

  // The same controls do answer to a tap. The lesson's conclusion has moved the slider down.
  const [moved] = (await sliders(page)).filter((rail) => rail.left > 560);
  for (const { x, y } of [{ x: moved.left + 4, y: moved.y }, map]) {
    const before = await embed.getAttribute("#full-lab", "href");
    await page.touchscreen.tap(x, y);
    await eventually(() => embed.getAttribute("#full-lab", "href"), (link) => link !== before);
  }
  assert.deepEqual(faults, []);
});
