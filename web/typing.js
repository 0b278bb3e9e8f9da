// A canvas cannot raise a phone's keyboard. A hidden field does, and what is typed there goes on to the lab as keys.

import { canvas, keyboard } from "./elements.js";
import { lab } from "./lab.js";

/** The field is never empty, or Backspace would have nothing to delete and would go unseen. */
const PADDING = " ".repeat(8);
const PASSED_ON = ["Enter", "Escape", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];

let touched = false;
let before = PADDING;

export function forwardTyping() {
  canvas.addEventListener("pointerdown", (event) => {
    touched = event.pointerType !== "mouse";
    Object.assign(keyboard.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  });
  // An iPhone raises its keyboard only within a tap.
  canvas.addEventListener("click", () => followTyping(lab.typing));
  // To the lab, the field is part of the canvas: it must not think that it has lost the keyboard.
  addEventListener("blur", (event) => event.relatedTarget === keyboard && event.stopPropagation(), true);
  keyboard.addEventListener("keydown", (event) => {
    if (!PASSED_ON.includes(event.key)) return;
    event.preventDefault();
    press(event.key);
  });
  keyboard.addEventListener("input", forwardChange);
}

/**
 * Raises or lowers the keyboard.
 * @param {boolean} typing Whether one of the lab's text fields is active.
 */
export function followTyping(typing) {
  if (typing && touched) {
    keyboard.value = before = PADDING;
    keyboard.focus({ preventScroll: true });
  } else if (document.activeElement === keyboard) {
    canvas.focus({ preventScroll: true });
  }
}

/**
 * Presses and releases a key on the canvas.
 * @param {string} key
 */
export function press(key) {
  for (const type of ["keydown", "keyup"]) canvas.dispatchEvent(new KeyboardEvent(type, { key, code: key }));
}

/** A phone's keyboard rewrites whole words, so the keys are worked out from how the text has changed. */
function forwardChange() {
  const [old, now] = [[...before], [...keyboard.value]];
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  old.slice(same).forEach(() => press("Backspace"));
  now.slice(same).forEach((letter) => press(letter));
  if (now.length < PADDING.length) keyboard.value = PADDING;
  before = keyboard.value;
}
