// The page's workers, as src/sim/background/workers.rs asks. One is started when all others are busy, up to one a core.

import { stopped } from "./cover.js";
import { wake } from "./lab.js";
import { serve, UPDATE_MS } from "./serve.js";

/**
 * @typedef {object} Server A worker, as the page sees it.
 * @property {MessagePort} port
 * @property {Set<number>} busy The work that it has not finished.
 */

/** @type {WebAssembly.Module} */
let module;
/** @type {Server[]} */
const servers = [];
/** @type {Map<number, Uint8Array[]>} For all work that is still wanted, the updates that the lab has not read. */
const unread = new Map();
let lastId = 0;
let progressTimer = 0;

/**
 * Takes the compiled lab. Each worker is sent it, so nothing is downloaded or compiled twice.
 * @param {WebAssembly.Module} compiled
 */
export function use(compiled) {
  module = compiled;
}

export function size() {
  return navigator.hardwareConcurrency || 1;
}

/**
 * Hands `work` to the least busy worker, and gives its id.
 * @param {number} kind
 * @param {Uint8Array} work A view of the lab's memory, all of which would be sent if it were not copied.
 */
export function send(kind, work) {
  if (servers.length < size() && servers.every((server) => server.busy.size > 0)) servers.push(start());
  const { port, busy } = servers.reduce((least, server) => (server.busy.size < least.busy.size ? server : least));
  const [id, bytes] = [++lastId, work.slice()];
  busy.add(id);
  unread.set(id, []);
  port.postMessage({ id, work: { kind, bytes } }, [bytes.buffer]);
  return id;
}

/**
 * The oldest update on some work that the lab has not read.
 * @param {number} id
 */
export function receive(id) {
  return unread.get(id)?.shift();
}

/** @param {number} id */
export function cancel(id) {
  unread.delete(id);
  for (const { port, busy } of servers) if (busy.delete(id)) port.postMessage({ id });
}

/** @returns {Server} */
function start() {
  const { port1: port, port2: farPort } = new MessageChannel();
  const server = { port, busy: new Set() };
  /** @param {MessageEvent<import("./serve.js").Update>} event */
  port.onmessage = ({ data: { id, bytes, isLast } }) => {
    if (isLast) server.busy.delete(id);
    if (!unread.get(id)?.push(bytes)) return;
    if (isLast) return wake();
    // However many workers there are, their progress costs the same few frames.
    progressTimer ||= window.setTimeout(() => {
      progressTimer = 0;
      wake();
    }, UPDATE_MS);
  };
  // A visitor may have gone offline since the page loaded. The page then does the worker's part between its frames.
  startWorker().then(
    (worker) => worker.postMessage(farPort, [farPort]),
    (fault) => {
      console.error("A worker could not be started, so the page does its work.", fault);
      serve(farPort);
    },
  );
  return server;
}

/** @returns {Promise<Worker>} A worker in which the lab has been instantiated. */
function startWorker() {
  return new Promise((resolve, reject) => {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onerror = reject;
    worker.onmessage = ({ data: fault }) => {
      worker.onerror = stopped;
      if (fault === null) return resolve(worker);
      worker.terminate();
      reject(fault);
    };
    worker.postMessage(module);
  });
}
