// Who gets each key and gesture: the lab what it uses, and the browser or the host page all the rest.

import { canvas } from "./elements.js";
import { lab } from "./lab.js";
import { press } from "./typing.js";

const MOVING = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
const EDITING = ["Backspace", "Home", "End", "PageUp", "PageDown"];
/** With Ctrl or ⌘: those of src/ui/hotkeys.rs, and those of editing. */
const CHORDS = ["s", "+", "=", "-", "a", "z", "y"];

/** Whether Tab moves among the lab's controls, and not the page's. Enter begins that, and Escape ends it. */
let walking = false;

export function shareInput() {
  // These listen on the way down, so that they come before the engine's own.
  addEventListener("keydown", shareKey, true);
  addEventListener("wheel", shareWheel, { capture: true, passive: false });
  canvas.addEventListener("pointerdown", () => {
    walking = false;
    canvas.focus({ preventScroll: true });
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // In an embed one finger scrolls the host page, so two scroll the lab.
  canvas.addEventListener("touchmove", (event) => event.touches.length > 1 && event.cancelable && event.preventDefault(), {
    passive: false,
  });
}

/** egui scrolls by dragging only once it has seen a touch, so a phone's first swipe would be lost without this one. */
export function announceTouch() {
  if (matchMedia("(any-pointer: coarse)").matches) canvas.dispatchEvent(new PointerEvent("pointercancel", { pointerType: "touch" }));
}

/**
 * The full lab scrolls and zooms its map with the wheel. An embed never hears of it.
 * @param {WheelEvent} event
 */
function shareWheel(event) {
  if (lab.embed) event.stopPropagation();
  else if (event.target === canvas) event.preventDefault();
}

/** @param {KeyboardEvent} event */
function shareKey(event) {
  if (event.target !== canvas || !event.isTrusted) return;
  if (event.key === "Escape") walking = false;
  if (event.key === "Enter" && !walking && !lab.typing) {
    walking = true;
    event.stopPropagation();
    press("Tab");
  } else if (event.key === "Tab") {
    walking ||= lab.typing;
    if (walking) event.preventDefault();
    else event.stopPropagation();
  } else if (isBackOrForward(event)) {
    event.stopPropagation();
  } else if (isOurs(event)) {
    event.preventDefault();
  }
}

/**
 * ⌘← and ⌘→ go through a Mac's history, so there the map is resized with Shift as well.
 * @param {KeyboardEvent} event
 */
function isBackOrForward({ key, metaKey, shiftKey }) {
  return metaKey && !shiftKey && !lab.typing && ["ArrowLeft", "ArrowRight"].includes(key);
}

/** @param {KeyboardEvent} event */
function isOurs({ key, code, ctrlKey, metaKey, altKey }) {
  if (altKey) return false;
  if (ctrlKey || metaKey) {
    // As in the lab, letters that are not Latin go by where their key is.
    const letter = (/^[ -~]+$/.test(key) ? key : code.replace(/^Key/, "")).toLowerCase();
    return CHORDS.includes(letter) || MOVING.includes(key) || (letter === "o" && !lab.embed);
  }
  return key.length === 1 || MOVING.includes(key) || (lab.typing && EDITING.includes(key));
}
