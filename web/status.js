// The read-only status, for tests and for pages that embed the lab.

import { ask, lab } from "./lab.js";

/**
 * @typedef {object} Run One agent's training so far.
 * @property {string} agent
 * @property {number} episodes Episodes finished.
 * @property {number} steps Steps taken in them.
 * @property {string} fingerprint A hash of every bit of its Q-table, as in `markov-lab train --json`.
 *
 * @typedef {object} Study The scene's runs over many seeds.
 * @property {boolean} running
 * @property {{ agent: string, seed: string, fingerprint: string }[]} runs Those that have finished.
 *
 * @typedef {object} Status
 * @property {string} scene
 * @property {string} seed
 * @property {string} tab
 * @property {boolean} embed
 * @property {boolean} reducedMotion
 * @property {boolean} simple Whether it is in the simple view.
 * @property {boolean} busy Whether it is training or running.
 * @property {boolean} trained Whether every agent has spent its budget.
 * @property {string | null} notice The message on show.
 * @property {Run[]} runs
 * @property {(string | null)[]} verdicts Each agent's Markov verdict, once it is in.
 * @property {Study | null} study
 */

/** @type {((status: Status) => void)[]} */
const waiting = [];

/** @returns {Promise<Status>} The status on the lab's next frame. */
function status() {
  return new Promise((resolve) => {
    waiting.push(resolve);
    ask("tell-status");
  });
}

/**
 * Takes the lab's answer.
 * @param {Status} answer
 */
export function setStatus(answer) {
  for (const resolve of waiting.splice(0)) resolve(answer);
}

/** Offers `markovLab.status()`, and the same by message to the page around an embed. */
export function offerStatus() {
  Object.assign(window, { markovLab: Object.freeze({ status }) });
  addEventListener("message", async (event) => {
    if (event.source !== parent || event.data !== "markov-lab:status") return;
    const answer = await status();
    // The full lab may hold a person's own files, of which the page around it has no need to know.
    if (lab.embed) parent.postMessage({ markovLab: answer }, "*");
  });
}
