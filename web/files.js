// Opening and saving, as src/ui/platform/web.rs asks. No file leaves the browser.

import { showDialog } from "./dialog.js";
import { canvas, choose, pickDialog } from "./elements.js";
import { ask, lab } from "./lab.js";

/**
 * @typedef {{ name: string, size: number, bytes?: Uint8Array }} Upload A file, without bytes if too large or unreadable.
 * @typedef {(upload: Upload) => void} Receiver
 */

/** How long a download has to begin before its bytes are let go. */
const DOWNLOAD_MS = 60_000;
/** How an .xlsx or .ods file begins. */
const ZIP = [0x50, 0x4b, 3, 4];

// Kept here, since Safari may collect a picker that nothing refers to while it is open.
const picker = Object.assign(document.createElement("input"), { type: "file" });
/** @type {File | undefined} */
let dropped;

/**
 * Shows the browser's picker, and calls `done` unless the person cancels.
 * @param {number} limit The most bytes to read.
 * @param {Receiver} done
 */
export function pick(limit, done) {
  picker.value = "";
  picker.onchange = () => read(picker.files?.[0], limit, done);
  // The lab asks a frame after the click or key, and a browser may find that too late. `click` would then fail in silence.
  try {
    picker.showPicker();
  } catch {
    choose.onclick = () => picker.click();
    showDialog(pickDialog);
  }
}

/**
 * Calls `done` with the file that was last dropped.
 * @param {number} limit
 * @param {Receiver} done
 */
export function takeDropped(limit, done) {
  read(dropped, limit, done);
  dropped = undefined;
}

/** Opens files that are dropped on the page, which the browser would otherwise leave the lab for. */
export function watchDrops() {
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = lab.embed ? "none" : "copy";
  });
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    if (lab.embed) return;
    dropped = file;
    canvas.focus();
    ask("open-dropped");
  });
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** This page's address, up to the `#`. */
export function pageAddress() {
  return location.href.split("#")[0];
}

/**
 * @param {File | undefined} file
 * @param {number} limit
 * @param {Receiver} done
 */
async function read(file, limit, done) {
  if (!file) return;
  const buffer = file.size > limit ? undefined : await file.arrayBuffer().catch(() => undefined);
  const bytes = buffer && new Uint8Array(buffer);
  const isZip = bytes && ZIP.every((byte, place) => bytes[place] === byte);
  done({ name: file.name, size: file.size, bytes: isZip ? await unpack(bytes) : bytes });
}

/**
 * The sheets of a workbook as text, or its own bytes if that fails, which the lab then reports.
 * @param {Uint8Array} bytes
 * @returns {Promise<Uint8Array>}
 */
async function unpack(bytes) {
  const worker = new Worker(new URL("./workbook.js", import.meta.url), { type: "module" });
  const answer = new Promise((resolve) => {
    worker.onmessage = (event) => resolve(event.data);
    worker.onerror = () => resolve(bytes);
  });
  worker.postMessage(bytes);
  document.body.classList.add("busy");
  const sheets = await answer;
  document.body.classList.remove("busy");
  worker.terminate();
  return sheets;
}
