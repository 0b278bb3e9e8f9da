// A worker with its own instance of the lab. pool.js sends it the compiled module, and then a port to serve.

import init from "./markov-lab.js";
import { serve } from "./serve.js";

/** @param {MessageEvent<WebAssembly.Module | MessagePort>} event */
onmessage = ({ data }) => {
  if (data instanceof MessagePort) return serve(data);
  init({ module_or_path: data }).then(
    () => postMessage(true),
    () => postMessage(false),
  );
};
onmessageerror = () => postMessage(false);
