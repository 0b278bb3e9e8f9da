import assert from "node:assert/strict";
import { test } from "node:test";

import { SMALL } from "./browser.js";
import { openTab, started, status, until, watchFrames } from "./lab.js";
import { native, studiedRuns } from "./native.js";
import { servePost } from "./site.js";
import { blankTab, site, visit } from "./suite.js";
import { openFile, scratchFile } from "./uploads.js";

/**
 * The runs of the study on show, once they are all there.
 * @param {import("playwright-core").Page} page
 */
async function study(page) {
  await openTab(page, "Study");
  return (await until(page, (now) => now.study?.running === false)).study?.runs;
}

test("a study is shared among a worker for each core, from one download, with the command line's bits", async (test) => {
  const { page, faults } = await blankTab(test);
  await page.addInitScript(`Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 })`);
  let downloads = 0;
  page.context().on("request", (request) => (downloads += Number(request.url().endsWith(".wasm"))));
  await page.goto(`${site.url}#scene=pong`);
  await started(page);
  assert.deepEqual(await study(page), studiedRuns("pong", 30));
  assert.deepEqual([page.workers().length, downloads, faults], [3, 1, []]);
});

test("a study in a continuous world has the command line's bits", async (test) => {
  const scene = native("scenes", "mountain-car").replace(/(?<!\/\/.*)episodes: [\d_]+/, "episodes: 300");
  const path = await scratchFile(test, "short.ron", scene);
  const page = await visit(test);
  await openFile(page, path);
  await until(page, (now) => now.scene === "mountain-car");
  assert.deepEqual(await study(page), studiedRuns(path, 30));
});

test("a study that is no longer wanted is given up, and the page then rests", async (test) => {
  const endless = native("scenes", "cliff").replace(/(?<!\/\/.*)episodes: [\d_]+/, "episodes: 1000000000");
  const page = await visit(test);
  const rest = await watchFrames(page);
  await openFile(page, await scratchFile(test, "endless.ron", endless));
  await until(page, (now) => now.scene === "cliff");
  await openTab(page, "Study");
  await until(page, (now) => now.study?.running);
  await page.keyboard.press("[");
  await until(page, (now) => now.scene !== "cliff");
  // A worker that is busy brings ten frames a second.
  await rest();
});

test("the answers of workers wake a page that nothing else does", async (test) => {
  const page = await visit(test, "#scene=pong");
  const rest = await watchFrames(page);
  await openTab(page, "Study");
  await rest();
  assert.equal((await status(page)).study?.runs.length, 60);
});

test("a log is checked in a worker", async (test) => {
  const log = await scratchFile(test, "pong.csv");
  native("record", "pong", "--rows", "20000", "--out", log);
  const page = await visit(test, "#scene=cliff");
  const rest = await watchFrames(page);
  await openFile(page, log);
  await until(page, (now) => now.tab === "Log");
  await rest();
  const sent = await page.evaluateHandle(() => {
    const [sizes, post] = [/** @type {number[]} */ ([]), MessagePort.prototype.postMessage];
    MessagePort.prototype.postMessage = function (/** @type {import("../../web/serve.js").Order | null} */ order) {
      if (order?.work) sizes.push(order.work.bytes.length);
      Reflect.apply(post, this, arguments);
    };
    return sizes;
  });
  await openTab(page, "Markov");
  // The tab draws until it has the answer.
  await rest();
  assert.ok((await sent.jsonValue()).some((bytes) => bytes > 200_000));
  assert.equal((await status(page)).tab, "Markov");
});

test("workers run in a sandboxed embed on another site", async (test) => {
  const post = await servePost(`<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">
    <iframe src="${site.url}#scene=cliff&embed" sandbox="allow-scripts allow-same-origin" width="480" height="400"></iframe>`);
  test.after(post.close);
  const { page, faults } = await blankTab(test, SMALL, [post.url]);
  await page.goto(post.url);
  await started(page.frames()[1]);
  await page.frames()[1].focus("#lab");
  assert.deepEqual(await study(page), studiedRuns("cliff", 30));
  assert.ok(page.workers().length > 0);
  assert.deepEqual(faults, []);
});

test("where no worker can be had, the page does their work", async (test) => {
  const { page } = await blankTab(test);
  await page.context().route("**/worker.js", (route) => route.abort());
  await page.goto(`${site.url}#scene=cliff`);
  await started(page);
  assert.deepEqual(await study(page), studiedRuns("cliff", 30));
  assert.deepEqual((await status(page)).verdicts, ["markov", "markov"]);
});
