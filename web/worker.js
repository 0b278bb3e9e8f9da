// A worker with its own instance of the lab. pool.js sends it the compiled module, and then a port to serve.
// It answers the module with null, or with why it cannot run it.

import init from "./markov-lab.js";
import { serve } from "./serve.js";

/** @param {MessageEvent<WebAssembly.Module | MessagePort>} event */
onmessage = ({ data }) => {
  if (data instanceof MessagePort) return serve(data);
  init({ module_or_path: data }).then(
    () => postMessage(null),
    (fault) => postMessage(String(fault)),
  );
};
onmessageerror = () => postMessage("The module did not arrive");
