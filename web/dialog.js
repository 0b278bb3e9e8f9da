// The page's own dialogs. They have no form, which a sandboxed frame would not submit.

import { canvas } from "./elements.js";

/**
 * Shows `dialog` until one of its buttons is pressed, and then gives the keyboard back to the lab.
 * @param {HTMLDialogElement} dialog
 */
export function showDialog(dialog) {
  dialog.onclick = (event) => {
    if (event.target instanceof HTMLButtonElement) dialog.close();
  };
  dialog.onclose = () => canvas.focus({ preventScroll: true });
  dialog.showModal();
}
