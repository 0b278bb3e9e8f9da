// Gestures that Playwright lacks.

import { status } from "./lab.js";

/**
 * Drags fingers up or down, and rests them before lifting, so that nothing scrolls on.
 * @param {import("playwright-core").Page} page
 * @param {number[]} columns Where each finger is, across.
 * @param {number} from
 * @param {number} to
 */
export async function swipe(page, columns, from, to) {
  const session = await page.context().newCDPSession(page);
  for (const share of [0, 0.3, 0.6, 1, 1, 1]) {
    const touchPoints = columns.map((x, id) => ({ id, x, y: from + (to - from) * share }));
    await session.send("Input.dispatchTouchEvent", { type: share === 0 ? "touchStart" : "touchMove", touchPoints });
    await status(page);
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}
