// What the page knows of the running lab, and its way to ask things of it.

/**
 * @typedef {"follow-link" | "follow-theme" | "open-dropped" | "drop-notice" | "tell-link" | "tell-status"} LabRequest
 * Something for the lab's next frame to do. `serve` in src/web/mod.rs carries each out.
 */

/**
 * The lab as of its last frame. `typing` means that one of its text fields has the keyboard, and `unsaved` that it
 * holds something that leaving the page would lose.
 */
export const lab = { embed: false, typing: false, unsaved: false };

/** @type {LabRequest[]} */
const requests = [];
/** Makes an idle lab draw a frame. */
export let wake = () => {};

/** @param {LabRequest} request */
export function ask(request) {
  if (!requests.includes(request)) requests.push(request);
  wake();
}

/**
 * Takes the function that makes an idle lab draw a frame.
 * @param {() => void} waker
 */
export function connect(waker) {
  wake = waker;
}

/** The oldest request that the lab has not seen. */
export function nextRequest() {
  return requests.shift();
}
