// Times the page on a scene file or a log, and prints one JSON object: node bench-file.js FILE [Train|TAB]...

import { LAPTOP, launch, newTab } from "./browser.js";
import { openTab, started, until, watchFrames } from "./lab.js";
import { serveLab } from "./site.js";
import { openFile } from "./uploads.js";

const [file, ...steps] = process.argv.slice(2);
const [site, browser] = [await serveLab(), await launch()];
// An animation would count as work.
const { page } = await newTab(browser, [site.url], { ...LAPTOP, reducedMotion: "reduce" });
await page.goto(site.url);
await started(page);
const rest = await watchFrames(page);

/** Opens the file, and dismisses the notice of a scene, which asks for frames for as long as it is on show. */
async function open() {
  await openFile(page, file);
  const { notice } = await until(page, (now) => now.notice || now.tab === "Log");
  if (notice) await page.keyboard.press("Escape");
}

/** @type {Record<string, { seconds: number, longest_frame: number }>} */
const figures = {};
for (const step of ["Open", ...steps]) {
  if (step === "Open") await open();
  else await openTab(page, step === "Train" ? "Stage" : step);
  if (step === "Train") for (const key of [".", "Space"]) await page.keyboard.press(key);
  const { seconds, longest } = await rest();
  figures[step] = { seconds, longest_frame: longest };
}
console.log(JSON.stringify(figures));
await browser.close();
site.close();
