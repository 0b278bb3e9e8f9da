// Headless Chromium, and a visitor's tab in it.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** Only a lab that is broken waits this long. Every wait is for a condition. */
export const PATIENCE_MS = Number(process.env.PATIENCE_S ?? 300) * 1000;

/** @type {import("playwright-core").BrowserContextOptions} */
export const LAPTOP = { viewport: { width: 1280, height: 720 } };
/** @type {import("playwright-core").BrowserContextOptions} Software rendering costs by the pixel, so most tests use this. */
export const SMALL = { viewport: { width: 480, height: 400 } };
/** @type {import("playwright-core").BrowserContextOptions} */
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true };

/**
 * The path of the first of these programs that is on PATH.
 * @param {string[]} names
 */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Starts the browser that CHROMIUM names, or else the first on PATH. */
export function launch() {
  const executablePath = process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");
  if (!executablePath) throw new Error("There is no chromium on PATH. Install it, or set CHROMIUM to its path");
  const software = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
  return chromium.launch({ executablePath, args: [...software, "--disable-quic"], timeout: PATIENCE_MS });
}

/**
 * A new visitor's tab, and the `faults` in it: errors, failed requests, and requests to anywhere but the `sites`.
 * The visitor prefers the full lab at the first of the sites, unless the options have their own `storageState`.
 * @param {import("playwright-core").Browser} browser
 * @param {string[]} sites
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function newTab(browser, sites, options) {
  const { origin, pathname } = new URL(sites[0]);
  const localStorage = [{ name: `markov-lab:${pathname}:prefers-full-lab`, value: "true" }];
  const context = await browser.newContext({ storageState: { cookies: [], origins: [{ origin, localStorage }] }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  // The first listener switches the catching of pickers on, but not at once: one added just before a key could miss it.
  page.on("filechooser", () => {});
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("response", (response) => response.ok() || faults.push(`${response.status()} for ${response.url()}`));
  page.on("request", (request) => {
    const url = request.url();
    if (![...sites, "blob:", "data:"].some((site) => url.startsWith(site))) faults.push(`a request for ${url}`);
  });
  return { page, faults };
}
