import assert from "node:assert/strict";
import { test } from "node:test";

import { SMALL } from "./browser.js";
import { scenes } from "./native.js";
import { PICTURE_VIEW, takePicture } from "./scene-picture.js";
import { blankTab, site, visit } from "./suite.js";

/**
 * A page that is still waiting for the lab.
 * @param {import("node:test").TestContext} test
 * @param {string} fragment
 */
async function loading(test, fragment) {
  const { page, faults } = await blankTab(test, SMALL);
  test.after(() => assert.deepEqual(faults, []));
  await page.route("**/*.wasm", () => {});
  await page.goto(site.url + fragment);
  return page;
}

test("while the lab downloads, the page shows the scene as the lab will draw it", async (test) => {
  for (const fragment of ["", `#scene=${scenes()[1].name}&theme=dark`]) {
    const fresh = await takePicture(await visit(test, fragment, PICTURE_VIEW));
    const page = await loading(test, fragment);
    const changed = await page.locator("#picture").evaluate(async (shown, base64) => {
      const fresh = await createImageBitmap(await (await fetch(`data:image/webp;base64,${base64}`)).blob());
      const [ours, theirs] = [/** @type {HTMLImageElement} */ (shown), fresh].map((picture) => {
        const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(fresh.width, fresh.height).getContext("2d"));
        pen.drawImage(picture, 0, 0);
        return pen.getImageData(0, 0, fresh.width, fresh.height).data;
      });
      return ours.filter((value, place) => Math.abs(value - theirs[place]) > 40).length / ours.length;
    }, fresh.toString("base64"));
    assert.ok(changed < 0.01, `${changed} of the picture for “${fragment}” is out of date. Run: npm run pictures`);
  }
});

test("an edited or unknown scene has no picture", async (test) => {
  for (const fragment of ["#scene=cliff&v=1&data=AAAA", "#scene=../nothing"]) {
    const page = await loading(test, fragment);
    const asked = await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name));
    assert.deepEqual(asked.filter((name) => name.endsWith(".webp")), []);
    assert.ok(await page.isVisible("#icon"));
  }
});
