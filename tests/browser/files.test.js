import assert from "node:assert/strict";
import { readFile, truncate } from "node:fs/promises";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { status, train, until, watchFrames } from "./lab.js";
import { native, trainedRuns } from "./native.js";
import { visit } from "./suite.js";
import { dropFile, openFile, save, scratchFile } from "./uploads.js";

test("files are opened with the picker or by dropping, and saved as downloads", async (test) => {
  const page = await visit(test, "#scene=gridworld&seed=5");
  const trained = await train(page);

  await test.test("saved agents are the command line's, and open again", async (test) => {
    const saved = await save(page, "Control+s");
    assert.equal(saved.name, "gridworld-agent.ron");
    const theirs = await scratchFile(test, "theirs.ron");
    native("train", "gridworld", "--seed", "5", "--save", theirs);
    assert.ok((await readFile(saved.path)).equals(await readFile(theirs)), "the two files differ");
    await page.keyboard.press("1");
    await until(page, (now) => now.scene === "pong");
    await openFile(page, theirs);
    assert.deepEqual((await until(page, (now) => now.scene === "gridworld")).runs, trained.runs);
  });

  await test.test("a saved scene trains the same on the command line", async (test) => {
    const saved = await save(page, "Control+Shift+s");
    assert.deepEqual(trainedRuns(await scratchFile(test, saved.name, await readFile(saved.path, "utf8"))), trained.runs);
  });

  await test.test("a picture is a PNG with something in it", async () => {
    const png = await readFile((await save(page, "i")).path);
    assert.equal(png.toString("latin1", 1, 4), "PNG");
    assert.ok(png.length > 8000, `${png.length} bytes is a blank picture`);
  });

  await test.test("a GIF is made while the lab keeps its training", async () => {
    const saved = await save(page, "k");
    const gif = await readFile(saved.path);
    assert.deepEqual([saved.name, gif.toString("latin1", 0, 6)], ["gridworld-training.gif", "GIF89a"]);
    assert.deepEqual([gif.readUInt16LE(6), gif.readUInt16LE(8), gif.at(-1)], [1280, 720, 0x3b]);
    assert.ok(gif.length > 100_000, `${gif.length} bytes is too little for a run`);
    assert.deepEqual((await status(page)).runs, trained.runs);
  });

  await test.test("a broken or huge file is named, and nothing is lost", async (test) => {
    await dropFile(page, "broken.ron", "(version: 1, nmae: 3)");
    await until(page, (now) => now.notice?.includes("broken.ron:1:"));
    const huge = await scratchFile(test, "huge.csv");
    await truncate(huge, 3e9);
    await openFile(page, huge);
    await until(page, (now) => now.notice?.includes("huge.csv: the file is larger than"));
    assert.deepEqual((await status(page)).runs, trained.runs);
  });

  await test.test("a log opens in its tab, and is learned as on the command line", async (test) => {
    const [log, theirs] = [await scratchFile(test, "games.csv"), await scratchFile(test, "theirs.ron")];
    native("record", "tic-tac-toe", "--episodes", "200", "--out", log);
    native("learn", log, "--save", theirs);
    const rest = await watchFrames(page);
    await openFile(page, log);
    await until(page, (now) => now.tab === "Log");
    await rest();
    const saved = await save(page, "Control+s");
    assert.ok((await readFile(saved.path)).equals(await readFile(theirs)), "the two agents differ");
  });

  await test.test("a workbook loads its module only when opened, and is learned as on the command line", async (test) => {
    const loaded = () => page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name).join());
    assert.doesNotMatch(await loaded(), /workbook/);
    const book = fileURLToPath(new URL("../logs/samples/plant.xlsx", import.meta.url));
    const theirs = await scratchFile(test, "theirs.ron");
    native("learn", book, "--save", theirs);
    await page.keyboard.press("1");
    await until(page, (now) => now.tab !== "Log");
    const rest = await watchFrames(page);
    await openFile(page, book);
    await until(page, (now) => now.tab === "Log");
    await rest();
    const saved = await save(page, "Control+s");
    assert.ok((await readFile(saved.path)).equals(await readFile(theirs)), "the two agents differ");
  });

  await test.test("a browser that refuses the picker gets a button for it", async (test) => {
    await page.evaluate(() => {
      HTMLInputElement.prototype.showPicker = () => {
        throw new DOMException("The gesture is over", "NotAllowedError");
      };
    });
    const picker = page.waitForEvent("filechooser");
    await page.keyboard.press("Control+o");
    await page.click("#choose");
    await (await picker).setFiles(await scratchFile(test, "late.ron", native("scenes", "taxi")));
    await until(page, (now) => now.scene === "taxi");
    await page.waitForSelector("#lab:focus");
  });

  await test.test("a dropped scene goes on stage", async () => {
    await dropFile(page, "mine.ron", native("scenes", "cliff").replace(`name: "cliff"`, `name: "mine"`));
    await until(page, (now) => now.scene === "mine");
  });
});
