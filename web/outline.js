// The lesson and the results as real text and buttons, for screen readers. src/ui/outline.rs writes them.

import { canvas, outline } from "./elements.js";
import { wake } from "./lab.js";

/**
 * @typedef {object} Button
 * @property {string} label
 * @property {boolean} current Whether it is the step to take next, or the scene on stage.
 * @property {unknown} action What the lab is told when it is pressed.
 */

/** @type {string[]} The actions of the buttons that were pressed. */
const pressed = [];

/** Passes presses on to the lab. Escape goes back to the canvas, which puts the outline out of sight. */
export function watchOutline() {
  outline.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    pressed.push(target.value);
    wake();
  });
  outline.addEventListener("keydown", ({ key }) => key === "Escape" && canvas.focus({ preventScroll: true }));
}

/** The oldest press that the lab has not seen. */
export function nextPress() {
  return pressed.shift();
}

/**
 * Fills each element that has a `data-part` with that part of the outline. Only what has changed is touched, so a
 * screen reader keeps its place. Scenes come from links and files, so their words are only ever set as text.
 * @param {string} json
 */
export function setOutline(json) {
  /** @type {Record<string, string | (string | Button)[]>} */
  const parts = JSON.parse(json);
  for (const element of document.querySelectorAll("[data-part]")) {
    const part = parts[element.getAttribute("data-part") ?? ""];
    if (Array.isArray(part)) setItems(element, part);
    else setText(element, part);
  }
  for (const section of outline.querySelectorAll("section")) {
    section.hidden = ![...section.querySelectorAll("[data-part]")].some((part) => part.hasChildNodes());
  }
  outline.hidden = false;
}

/**
 * @param {Element} list
 * @param {(string | Button)[]} items
 */
function setItems(list, items) {
  while (list.children.length > items.length) list.lastElementChild?.remove();
  items.forEach((item, index) => {
    const row = list.children[index] ?? list.appendChild(document.createElement("li"));
    if (typeof item === "string") return setText(row, item);
    const button = row.querySelector("button") ?? row.appendChild(document.createElement("button"));
    setText(button, item.label);
    button.value = JSON.stringify(item.action);
    if (button.getAttribute("aria-current") !== String(item.current)) button.setAttribute("aria-current", String(item.current));
  });
}

/**
 * @param {Element} element
 * @param {string} text
 */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
