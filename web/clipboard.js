// Copying, also where the browser withholds its clipboard: on plain http, and in frames that were not given it.

import { showDialog } from "./dialog.js";
import { copyDialog, copyText } from "./elements.js";
import { ask } from "./lab.js";

/**
 * Puts `text` on the clipboard or, failing that, in front of the person.
 * @param {string} text
 */
export async function copy(text) {
  if (copyByEvent(text)) return;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    ask("drop-notice");
    copyText.value = text;
    showDialog(copyDialog);
    copyText.select();
    copyText.scrollTop = 0;
  }
}

/**
 * The older way comes first, since it needs neither https nor a permission: only a recent click or key.
 * @param {string} text
 */
function copyByEvent(text) {
  let written = false;
  /** @param {ClipboardEvent} event */
  const write = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    // The lab would take the event for another Ctrl+C.
    event.stopPropagation();
    written = true;
  };
  addEventListener("copy", write, true);
  const allowed = document.execCommand("copy");
  removeEventListener("copy", write, true);
  return allowed && written;
}
