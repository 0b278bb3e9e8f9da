// The canvas follows the page's size and pixel ratio, as far as the graphics card allows. src/render/webgl.rs paints it.

import { canvas, frame, room } from "./elements.js";

/** The longest side in device pixels, which is that of a 5K display. */
const LONGEST = 5120;

/** The canvas's WebGL2 context, if there can be one. egui smooths its own edges, and draws in order. */
export function graphics() {
  return canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
}

/** The longest side that the canvas may have, or nothing if there is no WebGL2. */
export function largestCanvas() {
  const gl = graphics();
  if (!gl) return undefined;
  return Math.min(LONGEST, gl.getParameter(gl.MAX_TEXTURE_SIZE), gl.getParameter(gl.MAX_RENDERBUFFER_SIZE));
}

/**
 * Gives the canvas so many device pixels.
 * @param {number} width
 * @param {number} height
 */
export function sizeCanvas(width, height) {
  // Setting even the same size would make the browser allocate the pixels again.
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** What has just been painted, as a PNG file. */
export function canvasAsPng() {
  const base64 = canvas.toDataURL("image/png").split(",")[1];
  if (!base64) throw new Error("the browser would not encode it");
  return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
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
