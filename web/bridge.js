// The functions that the lab calls (src/web/page.rs), and the page's events that it must hear of.

import { explain, uncover } from "./cover.js";
import { footer, fullLab } from "./elements.js";
import { pageAddress, watchDrops } from "./files.js";
import { announceTouch } from "./input.js";
import { ask, lab, wake } from "./lab.js";
import { watchOutline } from "./outline.js";
import { offerStatus } from "./status.js";
import { followTyping } from "./typing.js";

export { copy } from "./clipboard.js";
export { connect, nextRequest } from "./lab.js";
export { nextPress, setOutline } from "./outline.js";
export { setStatus } from "./status.js";

/** The lab has nothing to show until its fonts are in place, and its panels know their sizes. */
const BLANK_FRAMES = 4;
/** A slider edits the scene on every frame, and Safari allows few changes of address a second. */
const SETTLING_MS = 300;

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
/** The fragment that the person last went to. The address itself may be rewritten before the lab has seen it. */
let wanted = location.hash;
let frames = 0;
/** The revision of the scene that the address shows. */
let shownRevision = NaN;
/** After a reload the address may be behind the kept scene. Otherwise it stays as it is until the scene changes. */
const isAddressCurrent = keptSlot() === undefined;
let addressTimer = 0;

/** Passes the page's events on to the lab. */
export function listen() {
  addEventListener("hashchange", (event) => {
    wanted = new URL(event.newURL).hash;
    ask("follow-link");
  });
  darkScheme.addEventListener("change", () => ask("follow-theme"));
  reducedMotion.addEventListener("change", () => wake());
  addEventListener("beforeunload", (event) => {
    if (lab.unsaved && !lab.embed) event.preventDefault();
  });
  watchDrops();
  watchOutline();
  offerStatus();
}

/** The link to follow, from the `#` on. */
export function fragment() {
  return wanted;
}

/**
 * The kept scene that this entry of the history showed. A reload, Back and Forward have one, and a link has none.
 * @returns {string | undefined}
 */
export function keptSlot() {
  return history.state?.slot;
}

/**
 * Notes the scene on stage in the history, if it is kept. The address follows an edit only after a pause, and a reload
 * within that pause must not be taken for a link to the scene as it was.
 * @param {string | undefined} slot
 */
export function setKeptSlot(slot) {
  if (slot !== keptSlot()) replaceEntry({ slot }, location.href);
}

export function reload() {
  location.reload();
}

/** Whether the theme is dark: as the link says, which suits an embed to its post, or else as the system has it. */
export function prefersDark() {
  const theme = new URLSearchParams(wanted.slice(1).toLowerCase()).get("theme");
  return theme === "dark" || (theme !== "light" && darkScheme.matches);
}

/** Whether the system asks for reduced motion. The lab asks on every frame. */
export function prefersReducedMotion() {
  return reducedMotion.matches;
}

/**
 * Hears how the lab stands at the end of a frame.
 * @param {string} title
 * @param {number} revision Changes whenever the scene does.
 * @param {boolean} embed
 * @param {boolean} dark
 * @param {boolean} typing
 * @param {boolean} unsaved
 */
export function report(title, revision, embed, dark, typing, unsaved) {
  if (++frames === BLANK_FRAMES) {
    uncover();
    // The engine is in the middle of a frame now, and cannot take an event.
    queueMicrotask(announceTouch);
  }
  if (document.title !== title) document.title = title;
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  if (embed !== lab.embed) {
    document.body.classList.toggle("embed", embed);
    footer.hidden = !embed;
    ask("tell-link");
  }
  if (frames === 1 && isAddressCurrent) shownRevision = revision;
  if (revision !== shownRevision) {
    shownRevision = revision;
    clearTimeout(addressTimer);
    addressTimer = window.setTimeout(() => ask("tell-link"), SETTLING_MS);
  }
  if (typing !== lab.typing) followTyping(typing);
  Object.assign(lab, { embed, typing, unsaved });
}

/**
 * Takes the fragment that opens the scene on stage. An embed keeps its address, so that it reloads as its writer set it.
 * @param {string} link
 */
export function setLink(link) {
  fullLab.href = `${pageAddress()}#${link}&view=full`;
  if (lab.embed) return;
  // If the address is refused for its length, the old one names another scene and must not stay.
  if (!replaceEntry(history.state, `#${link}`)) replaceEntry(history.state, pageAddress());
}

/**
 * Rewrites this entry of the history, and says whether the browser allowed it. Safari limits how often that is done.
 * @param {unknown} state
 * @param {string} address
 */
function replaceEntry(state, address) {
  try {
    history.replaceState(state, "", address);
    return true;
  } catch {
    return false;
  }
}

/**
 * Hears that the graphics card has refused the shaders.
 * @param {string} cause
 */
export function graphicsFailed(cause) {
  console.error(cause);
  explain("The graphics have failed", "Reload, or try another browser. The cause is in the browser's console.");
}
