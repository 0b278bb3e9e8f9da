import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { LAPTOP } from "./browser.js";
import { click, until, watchFrames } from "./lab.js";
import { native } from "./native.js";
import { visit } from "./suite.js";
import { openFile, save, scratchFile } from "./uploads.js";

test("a column of ends that is set to none in the form is not used", async (test) => {
  const log = await scratchFile(test, "shop.csv", "Shop 3\n\ns,a,r,s2,Done\nlow,buy,1,low,yes\n");
  const theirs = await scratchFile(test, "theirs.ron");
  native("learn", log, "--ended-column", "none", "--save", theirs);

  const page = await visit(test, "", LAPTOP);
  const rest = await watchFrames(page);
  await openFile(page, log);
  await until(page, (now) => now.tab === "Log");
  await rest();
  // Columns…, the list beside Ended, its first entry, and Open.
  for (const [x, y] of [[1210, 190], [700, 422], [700, 455], [360, 516]]) await click(page, x, y);
  await rest();
  const saved = await readFile((await save(page, "Control+s")).path, "utf8");
  assert.equal(saved, await readFile(theirs, "utf8"));
  // With no end, 1 a step is worth 10.
  assert.ok(Math.abs(Number(saved.match(/"buy": \(([\d.]+)/)?.[1]) - 10) < 1e-6, saved);
});
