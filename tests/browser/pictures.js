// Has the export picture each built-in scene, for the page to show while it downloads: node pictures.js

import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { launch, newTab } from "./browser.js";
import { openScene, started } from "./lab.js";
import { scenes } from "./native.js";
import { PICTURE_VIEW, takePicture } from "./scene-picture.js";
import { ROOT, serveLab } from "./site.js";

const [site, browser] = [await serveLab(), await launch()];
const all = scenes();
/** @type {Map<string, Buffer>} */
const files = new Map();
for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  const { page } = await newTab(browser, [site.url], { ...PICTURE_VIEW, colorScheme });
  await page.goto(site.url);
  await started(page);
  for (const { name } of all) {
    await openScene(page, name);
    const webp = await takePicture(page);
    for (const stem of name === all[0].name ? [name, "first"] : [name]) files.set(`${stem}-${colorScheme}.webp`, webp);
  }
  await page.context().close();
}
await browser.close();
site.close();

const folder = join(ROOT, "web", "pictures");
await rm(folder, { recursive: true });
await mkdir(folder);
for (const [name, webp] of files) await writeFile(join(folder, name), webp);
console.log(`Wrote ${files.size} pictures in ${folder}. Run scripts/build-web again to put them in the export.`);
