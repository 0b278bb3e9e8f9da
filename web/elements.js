// The parts of index.html that the scripts work with.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`index.html has no #${id}`);
  return found;
}

export const room = element("room", HTMLElement);
export const frame = element("frame", HTMLElement);
export const canvas = element("lab", HTMLCanvasElement);
export const keyboard = element("keyboard", HTMLInputElement);
export const outline = element("outline", HTMLElement);
export const footer = element("footer", HTMLElement);
export const fullLab = element("full-lab", HTMLAnchorElement);
export const cover = element("cover", HTMLElement);
export const headline = element("headline", HTMLElement);
export const progress = element("progress", HTMLProgressElement);
export const explanation = element("explanation", HTMLElement);
export const reload = element("reload", HTMLButtonElement);
export const copyDialog = element("copy", HTMLDialogElement);
export const copyText = element("copy-text", HTMLTextAreaElement);
export const pickDialog = element("pick", HTMLDialogElement);
export const choose = element("choose", HTMLButtonElement);
