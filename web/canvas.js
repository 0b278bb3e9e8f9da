// The canvas follows the page's size and pixel ratio, as far as the graphics card allows.

import { frame, room } from "./elements.js";

/** The longest side in device pixels, which is that of a 5K display. */
const LONGEST = 5120;

/** The longest side that the canvas may have, or nothing if there is no WebGL2. */
export function largestCanvas() {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) return undefined;
  const largest = Math.min(LONGEST, gl.getParameter(gl.MAX_TEXTURE_SIZE), gl.getParameter(gl.MAX_RENDERBUFFER_SIZE));
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return largest;
}

/**
 * Keeps the canvas as large as its room. Past the `largest` side, a smaller canvas is stretched over the room.
 * @param {number} largest
 */
export function fitCanvas(largest) {
  // winit prefers this measure, which ignores the pixel ratio when Chromium previews a phone. Without it,
  // winit multiplies the CSS size by the ratio, as it does on Safari.
  Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  const fit = () => {
    const { width, height } = room.getBoundingClientRect();
    const stretch = Math.max(1, (Math.max(width, height) * devicePixelRatio) / largest);
    frame.style.width = `${width / stretch}px`;
    frame.style.height = `${height / stretch}px`;
    frame.style.transform = stretch > 1 ? `scale(${stretch})` : "";
  };
  const followRatio = () => {
    fit();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followRatio, { once: true });
  };
  followRatio();
  new ResizeObserver(fit).observe(room);
}
