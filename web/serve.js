// Does the work that pool.js sends. All that is under way takes turns, as threads would, so a long search delays no check.

import { Served } from "./markov-lab.js";

/**
 * @typedef {{ id: number, work?: { kind: number, bytes: Uint8Array } }} Order Work to begin or, with none, to give up.
 * @typedef {{ id: number, bytes: Uint8Array, isLast: boolean }} Update
 */

/** How long it works before it looks for new orders. */
const TURN_MS = 10;
/** How often the page hears of work under way. */
export const UPDATE_MS = 100;

/**
 * Carries out the orders that come to `port`.
 * @param {MessagePort} port
 */
export function serve(port) {
  /** @type {Map<number, Served>} In the order of their turns. */
  const queue = new Map();
  // A message to itself comes at once, where a timer would wait for milliseconds.
  const { port1: turns, port2: nextTurn } = new MessageChannel();
  let isTurnDue = false;
  let updated = 0;

  const keepWorking = () => {
    if (queue.size > 0 && !isTurnDue) nextTurn.postMessage(null);
    isTurnDue ||= queue.size > 0;
  };
  /** @type {(id: number, work: Served, isLast: boolean) => void} */
  const update = (id, work, isLast) => {
    const bytes = work.update(isLast);
    port.postMessage({ id, bytes, isLast }, [bytes.buffer]);
  };

  /** @param {MessageEvent<Order>} event */
  port.onmessage = ({ data: { id, work } }) => {
    queue.get(id)?.free();
    queue.delete(id);
    if (queue.size === 0) updated = performance.now();
    if (work) queue.set(id, new Served(work.kind, work.bytes));
    keepWorking();
  };
  turns.onmessage = () => {
    const end = performance.now() + TURN_MS;
    for (const [id, work] of queue) {
      queue.delete(id);
      if (work.advance()) {
        update(id, work, true);
        work.free();
      } else {
        queue.set(id, work);
      }
      if (performance.now() > end) break;
    }
    if (performance.now() > updated + UPDATE_MS) {
      queue.forEach((work, id) => update(id, work, false));
      updated = performance.now();
    }
    isTurnDue = false;
    keepWorking();
  };
}
