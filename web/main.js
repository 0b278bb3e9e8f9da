// Checks the browser, downloads the lab and starts it.

import * as bridge from "./bridge.js";
import { canvasAsPng, fitCanvas, graphics, largestCanvas, sizeCanvas } from "./canvas.js";
import { AGAIN, explain, showProgress, stopped } from "./cover.js";
import { canvas } from "./elements.js";
import * as files from "./files.js";
import { host } from "./host.js";
import { shareInput } from "./input.js";
import init, { openLab } from "./markov-lab.js";
import * as pool from "./pool.js";
import * as storage from "./storage.js";
import { forwardTyping } from "./typing.js";

/** The smallest module with a SIMD type: it declares one, of a function that returns a vector. */
const SIMD = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b);

async function start() {
  if (typeof WebAssembly !== "object") {
    return explain("The lab needs WebAssembly", "This browser has it switched off, as some lockdown modes do. Allow it for this page, or try another browser.");
  }
  if (!WebAssembly.validate(SIMD)) {
    return explain("The lab needs a newer browser", "This one has no WebAssembly SIMD. Chrome 91, Firefox 114, Safari 16.4 and all later versions will do.");
  }
  const largest = largestCanvas();
  if (largest === undefined) {
    return explain("The lab needs WebGL2", "This browser does not offer it. Switch on hardware acceleration in the browser's settings, or try a recent Chrome, Edge, Firefox or Safari.");
  }
  canvas.addEventListener("webglcontextlost", () => explain("The browser took the graphics away", AGAIN));
  bridge.listen();
  fitCanvas(largest);
  shareInput();
  forwardTyping();

  let module;
  try {
    module = await download();
  } catch (error) {
    return explain("The lab could not be downloaded", `Check your connection, and reload. (${describe(error)})`);
  }
  addEventListener("error", (event) => stopOnTrap(event.error));
  addEventListener("unhandledrejection", (event) => stopOnTrap(event.reason));
  Object.assign(host, bridge, files, { canvasAsPng, graphics, pool, sizeCanvas, storage });
  pool.use(module);
  await init({ module_or_path: module });
  openLab();
}

/** Compiles the lab as it arrives. The response is our own, so the host need not know WebAssembly's media type. */
async function download() {
  /** @type {Response} index.html has asked for it already. */
  const response = await Reflect.get(window, "labDownload");
  if (!response.ok || !response.body) throw new Error(`The server answered ${response.status}`);
  // Content-Length will not do: it counts compressed bytes, where it is sent at all.
  const total = Number(document.body.dataset.bytes);
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      received += chunk.length;
      showProgress(received / total);
      output.enqueue(chunk);
    },
    flush() {
      if (received !== total) throw new Error("The file is incomplete");
    },
  });
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

/**
 * A panic, or running out of memory, ends in a trap. Other errors may be those of a browser extension.
 * @param {unknown} error
 */
function stopOnTrap(error) {
  if (error instanceof WebAssembly.RuntimeError) stopped();
}

/** @param {unknown} error */
function describe(error) {
  return error instanceof Error ? error.message : String(error);
}

start().catch((error) => explain("The lab could not start", `Reload, or try another browser. (${describe(error)})`));
