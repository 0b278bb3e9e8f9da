// Saves pictures of a trained scene on a phone and a laptop: node screenshots.js FOLDER [SCENE]

import { join } from "node:path";

import { LAPTOP, launch, newTab, PHONE } from "./browser.js";
import { drawn, started, train } from "./lab.js";
import { serveLab } from "./site.js";

const [folder, scene = "pong"] = process.argv.slice(2);
if (!folder) throw new Error("Usage: node screenshots.js FOLDER [SCENE]");
const [site, browser] = [await serveLab(), await launch()];
for (const [name, options] of Object.entries({ phone: PHONE, laptop: LAPTOP })) {
  const { page, faults } = await newTab(browser, [site.url], options);
  await page.goto(`${site.url}#scene=${scene}`);
  await started(page);
  await train(page);
  await drawn(page);
  const path = join(folder, `${scene}-${name}.png`);
  await page.screenshot({ path });
  console.log(path, ...faults);
  await page.context().close();
}
await browser.close();
site.close();
