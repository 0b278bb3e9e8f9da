// A worker that unpacks one workbook, so that the page stays responsive. Nothing loads it until a workbook is opened.

import init, { unpack } from "./markov-lab-workbook.js";

/** @param {MessageEvent<Uint8Array>} event */
onmessage = async ({ data }) => {
  try {
    // Compiled here, because a plain host may not give the module the type that streaming needs.
    const response = await fetch(new URL("./markov-lab-workbook_bg.wasm", import.meta.url));
    await init({ module_or_path: await WebAssembly.compile(await response.arrayBuffer()) });
    const sheets = unpack(data);
    postMessage(sheets, { transfer: [sheets.buffer] });
  } catch (error) {
    reportError(error);
  }
};
