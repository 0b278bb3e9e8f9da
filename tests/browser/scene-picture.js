// The picture of a scene that the page shows while it downloads.

import { readFile } from "node:fs/promises";

import { until } from "./lab.js";
import { save } from "./uploads.js";

/** @type {import("playwright-core").BrowserContextOptions} */
export const PICTURE_VIEW = { viewport: { width: 900, height: 640 } };

/**
 * The lab's own picture of the scene on stage, without its empty charts, as a small WebP file.
 * @param {import("playwright-core").Page} page
 */
export async function takePicture(page) {
  await until(page, (now) => !now.verdicts.includes(null));
  const png = await readFile((await save(page, "i")).path);
  const base64 = await page.evaluate(async (base64) => {
    const picture = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const { width, height } = picture;
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.drawImage(picture, 0, 0);
    // The stage ends at the last gap between cards, which is a row of nothing but the page's colour.
    const pixels = new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer);
    const isGap = (/** @type {number} */ y) => pixels.subarray(y * width, (y + 1) * width).every((pixel) => pixel === pixels[0]);
    canvas.height = [...Array(height).keys()].findLast((y) => y > height / 2 && y < height * 0.9 && isGap(y)) ?? height;
    pen.drawImage(picture, 0, 0);
    return canvas.toDataURL("image/webp", 0.75).split(",")[1];
  }, png.toString("base64"));
  return Buffer.from(base64, "base64");
}
