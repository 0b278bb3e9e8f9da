// The picture of a scene that the page shows while it downloads.

import { readFile } from "node:fs/promises";

import { save } from "./uploads.js";

/** @type {import("playwright-core").BrowserContextOptions} */
export const PICTURE_VIEW = { viewport: { width: 900, height: 560 } };

/**
 * The lab's own picture of the scene on stage, as a small WebP file.
 * @param {import("playwright-core").Page} page
 */
export async function takePicture(page) {
  const png = await readFile((await save(page, "i")).path);
  const base64 = await page.evaluate(async (base64) => {
    const picture = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const canvas = Object.assign(document.createElement("canvas"), { width: picture.width, height: picture.height });
    canvas.getContext("2d")?.drawImage(picture, 0, 0);
    return canvas.toDataURL("image/webp", 0.75).split(",")[1];
  }, png.toString("base64"));
  return Buffer.from(base64, "base64");
}
