// What the page knows of the running lab, and its way to ask things of it.

/**
 * @typedef {"follow-link" | "follow-theme" | "open-dropped" | "drop-notice" | "tell-link" | "tell-status"} Wish
 * Something for the lab's next frame to do. `serve` in src/web/mod.rs carries each out.
 */

/**
 * The lab as of its last frame. `typing` means that one of its text fields has the keyboard, and `unsaved` that it
 * holds something that leaving the page would lose.
 */
export const lab = { embed: false, typing: false, unsaved: false };

/** @type {Wish[]} */
const wishes = [];
let wake = () => {};

/** @param {Wish} wish */
export function ask(wish) {
  if (!wishes.includes(wish)) wishes.push(wish);
  wake();
}

/**
 * Takes the function that makes an idle lab draw a frame.
 * @param {() => void} waker
 */
export function connect(waker) {
  wake = waker;
}

/** The oldest wish that the lab has not seen. */
export function nextWish() {
  return wishes.shift();
}
