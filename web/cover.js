// What stands in front of the canvas while the lab loads, and when it cannot run.

import { cover, explanation, headline, progress, reload } from "./elements.js";

export const AGAIN = "Reloading starts it afresh, with the edits that were kept.";

let failed = false;

/** @param {number} share How much of the download has arrived. */
export function showProgress(share) {
  if (failed) return;
  progress.value = share;
  const text = share < 1 ? "Loading…" : "Starting…";
  if (explanation.textContent !== text) explanation.textContent = text;
}

/** Shows the lab. */
export function uncover() {
  cover.hidden = !failed;
}

/**
 * Says why there is no lab. Only the first fault is told, since the rest follow from it.
 * @param {string} what
 * @param {string} advice
 */
export function explain(what, advice) {
  if (failed) return;
  failed = true;
  headline.textContent = what;
  explanation.textContent = advice;
  progress.hidden = true;
  cover.classList.add("failed");
  reload.hidden = cover.hidden = false;
}

/** Says that the lab, or one of its workers, has trapped. */
export function stopped() {
  explain("The lab has stopped", `It met a fault, or ran out of memory. ${AGAIN}`);
}
