import assert from "node:assert/strict";
import { test } from "node:test";

import { SMALL } from "./browser.js";
import { drawn, eventually, status, until } from "./lab.js";
import { trainedRuns } from "./native.js";
import { visit } from "./suite.js";
import { dropFile } from "./uploads.js";

test("the lesson and its results are real text and buttons", async (test) => {
  const page = await visit(test, "#scene=pong");
  const outline = page.getByRole("article", { name: "The lesson and its results" });
  const width = async () => (await outline.boundingBox())?.width ?? 0;
  /** @param {string} name */
  const part = async (name) => (await page.textContent(`[data-part=${name}]`)) ?? "";

  await test.test("they are out of sight until Tab comes to them, and after Escape", async () => {
    assert.match(await outline.getByRole("heading", { level: 1 }).innerText(), /\?$/);
    assert.ok((await width()) <= 1);
    await page.focus("#lab");
    await page.keyboard.press("Tab");
    await page.waitForSelector("[data-part=steps] [aria-current=true]:focus");
    assert.ok((await width()) > 300);
    await page.keyboard.press("Escape");
    await page.waitForSelector("#lab:focus");
    assert.ok((await width()) <= 1);
  });

  await test.test("a step's button trains, keeps the focus, and the conclusion is announced", async () => {
    await outline.locator("[data-part=steps]").getByRole("button", { name: /Train/ }).first().press("Enter");
    assert.deepEqual((await until(page, (now) => now.trained)).runs, trainedRuns("pong"));
    await drawn(page);
    assert.match(await page.innerText(":focus"), /Train.*\(taken\)$/);
    assert.match(await part("results"), /100%/);
    assert.match(await part("conclusion"), /100%/);
    assert.equal(await page.locator("[aria-live]").first().textContent(), await part("conclusion"));
  });

  await test.test("a rollout's tally can be read", async () => {
    await outline.getByRole("button", { name: "Run agent", exact: true }).press("Enter");
    await eventually(() => part("agents"), (text) => /hits [1-9]/.test(text));
    await outline.getByRole("button", { name: "Pause", exact: true }).press("Enter");
    await until(page, (now) => !now.busy);
  });

  await test.test("every scene can be reached", async () => {
    await outline.getByText("Scenes", { exact: true }).press("Enter");
    await outline.locator("[data-part=scenes]").getByRole("button", { name: "Taxi" }).press("Enter");
    await until(page, (now) => now.scene === "taxi");
  });

  await test.test("the words of a scene file stay text", async () => {
    const words = "<img src=x onerror=alert(1)> & <b>so</b>";
    const lesson = `(question: "${words}", setup: "${words}", steps: [(say: "${words}")])`;
    await dropFile(page, "marked.ron", `(version: 1, name: "marked", world: Pong(width: 11, height: 9, launch_rows: 4), agents: [(name: "one")], lesson: ${lesson})`);
    await until(page, (now) => now.scene === "marked");
    await drawn(page);
    assert.deepEqual(await Promise.all(["question", "setup", "steps"].map(part)), [words, words, words]);
    assert.equal(await page.locator("main :is(img, b)").count(), 0);
    assert.match(await part("notice"), /^Opened marked.ron/);
  });
});

test("the lab follows the system's setting for reduced motion", async (test) => {
  const page = await visit(test, "#scene=pong", { ...SMALL, reducedMotion: "reduce" });
  assert.equal((await status(page)).reducedMotion, true);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await until(page, (now) => !now.reducedMotion);
});
