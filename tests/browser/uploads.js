// Files on their way to and from the page.

import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * The path of a file that lasts as long as the `test`.
 * @param {import("node:test").TestContext} test
 * @param {string} name
 * @param {string} text
 */
export async function scratchFile(test, name, text = "") {
  const folder = await mkdtemp(join(tmpdir(), "markov-lab-"));
  test.after(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, name), text);
  return join(folder, name);
}

/**
 * Opens the file at `path` through the browser's picker.
 * @param {import("playwright-core").Page} page
 * @param {string} path
 */
export async function openFile(page, path) {
  const picker = page.waitForEvent("filechooser");
  await page.keyboard.press("Control+o");
  await (await picker).setFiles(path);
}

/**
 * Drops a file on the page.
 * @param {import("playwright-core").Page} page
 * @param {string} name
 * @param {string} text
 */
export async function dropFile(page, name, text) {
  const dataTransfer = await page.evaluateHandle(([name, text]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], name));
    return transfer;
  }, [name, text]);
  await page.dispatchEvent("#lab", "drop", { dataTransfer });
}

/**
 * The download that `keys` start.
 * @param {import("playwright-core").Page} page
 * @param {string} keys
 */
export async function save(page, keys) {
  const started = page.waitForEvent("download");
  await page.keyboard.press(keys);
  const download = await started;
  return { name: download.suggestedFilename(), path: await download.path() };
}
