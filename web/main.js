// Checks the browser, downloads the lab and starts it.

import { listen } from "./bridge.js";
import { fitCanvas, largestCanvas } from "./canvas.js";
import { explain, showProgress } from "./cover.js";
import { canvas } from "./elements.js";
import { shareInput } from "./input.js";
import init from "./markov-lab.js";
import { forwardTyping } from "./typing.js";

const AGAIN = "Reloading starts it afresh, with the edits that were kept.";

async function start() {
  if (typeof WebAssembly !== "object") {
    return explain("The lab needs WebAssembly", "This browser has it switched off, as some lockdown modes do. Allow it for this page, or try another browser.");
  }
  const largest = largestCanvas();
  if (largest === undefined) {
    return explain("The lab needs WebGL2", "This browser does not offer it. Switch on hardware acceleration in the browser's settings, or try a recent Chrome, Edge, Firefox or Safari.");
  }
  listen();
  fitCanvas(largest);
  shareInput();
  forwardTyping();

  let module;
  try {
    module = await download();
  } catch (error) {
    return explain("The lab could not be downloaded", `Check your connection, and reload. (${describe(error)})`);
  }
  canvas.addEventListener("webglcontextlost", () => explain("The browser took the graphics away", AGAIN));
  addEventListener("error", (event) => stopOnTrap(event.error));
  addEventListener("unhandledrejection", (event) => stopOnTrap(event.reason));
  await init({ module_or_path: module });
}

/** Compiles the lab as it arrives. The response is our own, so the host need not know WebAssembly's media type. */
async function download() {
  const response = await fetch(new URL("markov-lab_bg.wasm", import.meta.url));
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
  if (error instanceof WebAssembly.RuntimeError) explain("The lab has stopped", `It met a fault, or ran out of memory. ${AGAIN}`);
}

/** @param {unknown} error */
function describe(error) {
  return error instanceof Error ? error.message : String(error);
}

start().catch((error) => explain("The lab could not start", `Reload, or try another browser. (${describe(error)})`));
